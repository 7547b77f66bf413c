import type { Usage as Tokens } from '@pydantic/genai-prices';
import type { LanguageModelUsage } from 'ai';
import type { Usage } from '#shared/contract/runs';
import type { Route } from './routing';

export async function priceUsage(route: Route, usage: LanguageModelUsage): Promise<Usage> {
  const { inputTokens, outputTokens = 0, inputTokenDetails } = usage;
  const counted = { inputTokens: inputTokens ?? 0, outputTokens };
  if (inputTokens === undefined) return { ...counted, costUsd: null };
  const tokens = {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    cache_read_tokens: inputTokenDetails.cacheReadTokens ?? 0,
    cache_write_tokens: inputTokenDetails.cacheWriteTokens ?? 0,
  };
  return { ...counted, costUsd: await priceOf(route, tokens) };
}

/** Whether its requests bring the spending limit nearer. Those of a free model, or one with no known price, do not. */
export async function isCharged(route: Route): Promise<boolean> {
  return Boolean(await priceOf(route, { input_tokens: 1, output_tokens: 1 }));
}

/** Prices are list prices, from the table that ships in @pydantic/genai-prices. It is never fetched. */
async function priceOf({ connection: { provider }, model }: Route, tokens: Tokens): Promise<number | null> {
  if (!provider.hosted) return null;
  const { calcPrice } = await import('@pydantic/genai-prices');
  return calcPrice(tokens, model, { providerId: provider.id })?.total_price ?? null;
}
