import type { Overflow } from '#shared/agents/room';

/** No two servers share a code for a request that is too long, so it is known by its wording. */
const TOO_LONG = [
  /context[_ ](length|size|window|limit)/i,
  /(prompt|input) is too long/i,
  /input token count|input tokens exceed/i,
  /maximum (prompt|model|allowed input) length/i,
];

/** One request that is larger than a whole minute's allowance, which no wait would let through. */
const BEYOND_RATE = /request too large for/i;

const CONTEXT_TOKENS = [
  /"n_ctx":\s*(\d+)|n_ctx: (\d+)/,
  /context (?:length|size|window) (?:is only |is |of only |of |\()(\d+)/i,
  /maximum (?:prompt|model|allowed input) length (?:is|of) (\d+)/i,
  /(\d+) maximum|context limit: \d+ \+ \d+ > (\d+)/i,
  /tokens allowed \(?(\d+)|limit (?:of )?(\d+)/i,
];

const REQUEST_TOKENS = [
  /"n_prompt_tokens":\s*(\d+)|n_keep: (\d+)/,
  /(?:resulted in|requested|requested about|request has|contains|contains at least|keep the first) ([1-9]\d*)/i,
  /(?:too long|context limit): (\d+)/i,
  /(?:token count|input length|request|prompt) \((?:length )?(\d+)/i,
];

function firstNumber(patterns: RegExp[], said: string): number | undefined {
  const digits = patterns.flatMap((pattern) => pattern.exec(said)?.slice(1) ?? []).find(Boolean);
  return digits === undefined ? undefined : Number(digits);
}

/** A rate limit speaks of input tokens too. */
export const isOverflow = (said: string, status?: number): boolean =>
  (status === 429 ? [BEYOND_RATE] : TOO_LONG).some((wording) => wording.test(said));

export function readOverflow(said: string): Overflow {
  const [contextTokens, requestTokens] = [firstNumber(CONTEXT_TOKENS, said), firstNumber(REQUEST_TOKENS, said)];
  return { ...(contextTokens && { contextTokens }), ...(requestTokens && { requestTokens }) };
}
