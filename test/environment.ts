import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** The developer's environment without their keys and settings, so that no test reaches a real provider. */
export const CLEAN_ENV: NodeJS.ProcessEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(REPERTOIRE|OAF|OPENAI|OPENROUTER|ANTHROPIC|GOOGLE|GEMINI)_|_API_KEY$/.test(name),
  ),
);
