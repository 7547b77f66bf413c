import type { ModelChoice } from '../format';
import type { Agent, Workflow } from './syntax/tree';

export type Environment = Record<string, string | undefined>;

/** By the language's name for each, in the order in which keys are tried. `id` is the installation's name for it. */
export const PROVIDERS: ReadonlyMap<string, { id: string; key: string; models: RegExp }> = new Map([
  ['gemini', { id: 'google', key: 'GOOGLE_API_KEY', models: /^(gemini|gemma)-/ }],
  ['openai', { id: 'openai', key: 'OPENAI_API_KEY', models: /^(gpt-|o1|o3)/ }],
  ['anthropic', { id: 'anthropic', key: 'ANTHROPIC_API_KEY', models: /^claude-/ }],
]);

/** All that the environment decides about models. It holds no secret, so it can be journaled. */
export type ModelDefaults = { override: string | null; fallback: string | null; keyedProvider: string | null };

/** Where a run journals them. */
export const MODELS_NOTE = { key: 'models', node: 'start', label: 'Choose models' };

export function isRealKey(key: string | undefined): boolean {
  return !/^$|^your[_-]|[_-]here|^(todo|placeholder)$/i.test(key?.trim() ?? '');
}

export function modelDefaults(env: Environment): ModelDefaults {
  return {
    override: env.OAF_OVERRIDE_MODEL?.trim() || null,
    fallback: env.OAF_DEFAULT_MODEL?.trim() || null,
    keyedProvider: [...PROVIDERS].find(([, { key }]) => isRealKey(env[key]))?.[0] ?? null,
  };
}

export function inferProvider(model: string | undefined): string | undefined {
  return [...PROVIDERS].find(([, { models }]) => models.test(model ?? ''))?.[0];
}

/** Undefined when nothing names a model, which leaves it to the installation's default. */
export function modelOf(agent: Agent, { override, fallback, keyedProvider }: ModelDefaults): ModelChoice | undefined {
  const name = override ?? agent.model ?? fallback;
  if (name === null) return undefined;
  const written = override === null ? agent.provider : undefined;
  // The installation reads `provider/name` itself, and knows more providers than the language does.
  const guess = name.includes('/') ? null : keyedProvider;
  const provider = PROVIDERS.get(written ?? inferProvider(name) ?? guess ?? '');
  return provider ? { provider: provider.id, name } : { name };
}

export function namedModels({ agents }: Workflow, defaults: ModelDefaults): ModelChoice[] {
  const choices = agents.flatMap((agent) => modelOf(agent, defaults) ?? []);
  return [...new Map(choices.map((choice) => [`${choice.provider}/${choice.name}`, choice])).values()];
}
