import type { LanguageModelUsage } from 'ai';
import type { Usage } from '#shared/contract/runs';
import type { Route } from './routing';

/** Prices are list prices, from the table that ships in @pydantic/genai-prices. It is never fetched. */
export async function priceUsage({ connection, model }: Route, usage: LanguageModelUsage): Promise<Usage> {
  const { inputTokens, outputTokens = 0, inputTokenDetails } = usage;
  const counted = { inputTokens: inputTokens ?? 0, outputTokens };
  if (!connection.provider.hosted || inputTokens === undefined) return { ...counted, costUsd: null };
  const { calcPrice } = await import('@pydantic/genai-prices');
  const tokens = {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    cache_read_tokens: inputTokenDetails.cacheReadTokens ?? 0,
    cache_write_tokens: inputTokenDetails.cacheWriteTokens ?? 0,
  };
  return { ...counted, costUsd: calcPrice(tokens, model, { providerId: connection.provider.id })?.total_price ?? null };
}
