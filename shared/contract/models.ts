import { z } from 'zod';
import type { ModelChoice } from '../formats/format';
import { LIMITS } from '../limits';
import { secretPlace } from './connections';
import { returns } from './procedure';

export type Provider = {
  id: string;
  label: string;
  connected: boolean;
  needsKey: boolean;
  /** Where its key is kept. The key itself never leaves the host. */
  keySource?: 'environment' | 'keychain' | 'file';
  /** For an OpenAI-compatible server: its address, or the preset's. */
  baseUrl?: string;
  /** The environment variable that connects it. Such a connection cannot be changed or removed in Settings. */
  variable?: string;
};

export const HIGHEST_PRICE = 1_000_000;

const perMillion = z.number().min(0).max(HIGHEST_PRICE);

const modelPrice = z.object({
  /** `provider/name`, or `provider/*` for each of its models that has no other price. */
  model: z.string().max(500),
  input: perMillion,
  output: perMillion,
  /** For input that is read from the cache, and for input that is written to it. Both default to `input`. */
  cached: perMillion.optional(),
  cacheWrite: perMillion.optional(),
});

export type ModelPrice = z.infer<typeof modelPrice>;

/** In US dollars for a million tokens. */
export type Price = Omit<ModelPrice, 'model'>;

/** What one run of the program with this name may spend, with the programs that it calls, before it asks. */
export type SpendingCap = { program: string; capUsd: number };

export type ModelSettings = {
  providers: Provider[];
  /** `provider/name`, unless a server has to be asked for it, as `readiness` does. */
  defaultModel?: string;
  /** Where a key entered now would be kept. */
  keyStorage: 'keychain' | 'file';
  /** Those that the user gave. */
  prices: ModelPrice[];
  caps: SpendingCap[];
  monthlyLimitUsd: number | null;
  spentThisMonthUsd: number;
  /** Requests this month whose price is unknown, and so not in the sum. */
  unpricedRequests: number;
};

/** Whether a program's models can be reached, known before it starts. */
export type ModelReadiness =
  | { state: 'ready'; defaultModel: string }
  | { state: 'no_provider'; message: string }
  | { state: 'offer_default'; message: string; missing: ModelChoice[]; defaultModel: string };

const provider = z.object({ provider: z.string() });

export const modelChoices = z.array(z.object({ provider: z.string().optional(), name: z.string() }));

export const models = {
  settings: returns<ModelSettings>(),
  /** Saves only what the provider accepts, and answers with its models. */
  connect: returns<string[]>().input(
    provider.extend({ key: z.string().optional(), baseUrl: z.url().optional(), keptIn: secretPlace.optional() }),
  ),
  /** Moves its saved key, with no need to type it again. */
  keep: returns<void>().input(provider.extend({ keptIn: secretPlace })),
  disconnect: returns<void>().input(provider),
  /** Asks the provider now, so it is also the connection test. */
  list: returns<string[]>().input(provider),
  setDefault: returns<void>().input(z.object({ model: z.string() })),
  setLimit: returns<void>().input(z.object({ monthlyLimitUsd: z.number().min(0).nullable() })),
  /** For runs that start from now on. Null takes the cap off. */
  setCap: returns<void>().input(
    z.object({ program: z.string().min(1).max(500), capUsd: z.number().min(LIMITS.lowestCapUsd).nullable() }),
  ),
  /** For requests from now on. What was already spent stays as it was counted. */
  setPrice: returns<void>().input(modelPrice),
  removePrice: returns<void>().input(modelPrice.pick({ model: true })),
  /** For a program with the `model` ability; `named` is its description's `models`. */
  readiness: returns<ModelReadiness>().input(z.object({ named: modelChoices })),
};
