import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isRealKey, PROVIDERS } from '#shared/formats/oaf/models';
import { LIMITS } from '#shared/limits';
import { readText } from '../../input-file';

const KEYS = [...PROVIDERS.values()].map(({ key }) => key);

/** All that a project's .env may set: anything more could send the user's keys elsewhere. */
const PROJECT_SETTINGS = new Set([...KEYS, 'OAF_DEFAULT_MODEL', 'OAF_OVERRIDE_MODEL']);

/** Names whose author would be surprised to see them ignored in silence. */
const MEANT_FOR_US = /^(OPENAI|ANTHROPIC|GOOGLE|GEMINI|OAF|REPERTOIRE)_|_PROXY$/i;

/** The process's environment, filled in from the .env files. A placeholder counts as no key. */
export async function environmentFor(file: string, warn: (text: string) => void): Promise<NodeJS.ProcessEnv> {
  const env = new Map<string, string>();
  const offer = (name: string, value = ''): void => {
    if (!env.has(name) && (!KEYS.includes(name) || isRealKey(value))) env.set(name, value);
  };
  for (const [name, value] of Object.entries(process.env)) offer(name, value);

  const own = join(homedir(), '.oaf', '.env');
  const paths = process.env.OAF_IGNORE_DOTENV ? [] : [resolve(dirname(file), '.env'), resolve('.env'), own];
  for (const path of new Set(paths)) {
    for (const [name, value] of await readDotenv(path)) {
      if (path === own || PROJECT_SETTINGS.has(name)) offer(name, value);
      else if (MEANT_FOR_US.test(name)) warn(`${name} in ${path} is ignored. Export it, or put it in ${own}.`);
    }
  }
  return Object.fromEntries(env);
}

async function readDotenv(path: string): Promise<Map<string, string>> {
  // A folder of this name is usually a Python virtual environment.
  const isFile = (await stat(path).catch(() => undefined))?.isFile();
  return parseDotenv(isFile ? await readText(path, LIMITS.definitionBytes) : '');
}

/** OpenAgentFlow's dialect, which has no `export` and no expansion, and keeps a `#` that follows no space. */
export function parseDotenv(text: string): Map<string, string> {
  const settings = new Map<string, string>();
  for (const line of text.split(/[\r\n]/)) {
    const [, name, written] = /^([^#=][^=]*)=(.*)$/s.exec(line.trim()) ?? [];
    if (name !== undefined && written !== undefined) settings.set(name.trim(), unquote(written.trim()));
  }
  return settings;
}

function unquote(written: string): string {
  const [, quote, content] = /^(["'])(.*?)\1(?:$|(?<!\\")\s+#)/s.exec(written) ?? [];
  if (content === undefined) return written.replace(/ #.*/s, '').trim();
  return quote === '"' ? content.replaceAll('\\n', '\n').replaceAll('\\"', '"') : content;
}
