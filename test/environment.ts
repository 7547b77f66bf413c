import { fileURLToPath } from 'node:url';
import { NETWORK_VARIABLES } from '#host/network/variables';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** The developer's environment without their keys, proxy and settings, so that no test reaches a real provider. */
export const CLEAN_ENV: NodeJS.ProcessEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !NETWORK_VARIABLES.includes(name) &&
      !/^(REPERTOIRE|SEARXNG|OAF|OPENAI|OPENROUTER|ANTHROPIC|GOOGLE|GEMINI)_|_API_KEY$/.test(name),
  ),
);
