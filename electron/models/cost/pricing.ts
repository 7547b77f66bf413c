import type { LanguageModelUsage } from 'ai';
import type { Price } from '#shared/contract/models';
import type { Usage } from '#shared/contract/runs';
import { type Json, valueAt } from '#shared/json';
import { type Route, routeName } from '../providers/routing';
import type { GivenPrices } from './given-prices';

type Tokens = Required<Omit<Usage, 'costUsd' | 'knownCostUsd'>>;

export interface Pricing {
  usageOf(route: Route, told: LanguageModelUsage): Promise<Usage>;
  /** Whether its requests bring the spending limit nearer. Those of a free model, or one with no known price, do not. */
  isCharged(route: Route): Promise<boolean>;
}

export function createPricing(given: Pick<GivenPrices, 'find'>): Pricing {
  /** The price given for this very model, else its list price, else the one given for all of its provider's. */
  async function costOf(route: Route, tokens: Tokens): Promise<number | undefined> {
    const at = (price?: Price): number | undefined => price && costAt(price, tokens);
    return (
      at(given.find(routeName(route))) ??
      (await listCost(route, tokens)) ??
      at(given.find(routeName({ ...route, model: '*' })))
    );
  }

  return {
    async usageOf(route, told) {
      const tokens = countTokens(told);
      const { cachedTokens, cacheWriteTokens, ...counted } = tokens;
      const cost = told.inputTokens === undefined ? undefined : (billed(route, told) ?? (await costOf(route, tokens)));
      return {
        ...counted,
        ...(cachedTokens > 0 && { cachedTokens }),
        ...(cacheWriteTokens > 0 && { cacheWriteTokens }),
        costUsd: cost ?? null,
      };
    },
    async isCharged(route) {
      if (tellsCost(route)) return !/[:/]free$/.test(route.model);
      return Boolean(await costOf(route, { inputTokens: 1, outputTokens: 1, cachedTokens: 0, cacheWriteTokens: 0 }));
    },
  };
}

function numberAt({ raw }: LanguageModelUsage, pointer: string): number | undefined {
  const value = valueAt((raw ?? null) as Json, pointer);
  return typeof value === 'number' && value >= 0 ? value : undefined;
}

/** The SDK does not read DeepSeek's name for what came from the cache, nor OpenRouter's for what went into it. */
function countTokens(told: LanguageModelUsage): Tokens {
  const { inputTokens = 0, outputTokens = 0, inputTokenDetails: details } = told;
  const read = details.cacheReadTokens || numberAt(told, '/prompt_cache_hit_tokens') || 0;
  const written = details.cacheWriteTokens || numberAt(told, '/prompt_tokens_details/cache_write_tokens') || 0;
  // Both are parts of the input. Some servers count a token as written and as read in one request.
  const cachedTokens = Math.min(read, inputTokens);
  return { inputTokens, outputTokens, cachedTokens, cacheWriteTokens: Math.min(written, inputTokens - cachedTokens) };
}

const tellsCost = ({ connection }: Route): boolean => connection.provider.id === 'openrouter';

/** With the user's own key at the model's maker, OpenRouter's `cost` is only its fee. */
function billed(route: Route, told: LanguageModelUsage): number | undefined {
  const cost = tellsCost(route) ? numberAt(told, '/cost') : undefined;
  if (cost === undefined || told.raw?.is_byok !== true) return cost;
  return cost + (numberAt(told, '/cost_details/upstream_inference_cost') ?? 0);
}

function costAt({ input, output, cached = input, cacheWrite = input }: Price, tokens: Tokens): number {
  const { inputTokens, outputTokens, cachedTokens, cacheWriteTokens } = tokens;
  const fresh = inputTokens - cachedTokens - cacheWriteTokens;
  return (fresh * input + cachedTokens * cached + cacheWriteTokens * cacheWrite + outputTokens * output) / 1e6;
}

/** From the table that ships in @pydantic/genai-prices. It is never fetched. */
async function listCost({ connection: { provider }, model }: Route, tokens: Tokens): Promise<number | undefined> {
  if (!provider.hosted) return undefined;
  const { calcPrice } = await import('@pydantic/genai-prices');
  const usage = {
    input_tokens: tokens.inputTokens,
    output_tokens: tokens.outputTokens,
    cache_read_tokens: tokens.cachedTokens,
    cache_write_tokens: tokens.cacheWriteTokens,
  };
  return calcPrice(usage, model, { providerId: provider.id })?.total_price;
}
