// What takes the place of the things that belong to one machine or one run. Each is replaced wherever it occurs, so a
// program that is given the stand-in hands the stand-in on, and still makes the recorded calls.
import { isJsonObject, type Json } from '#shared/json';
import { HIDDEN, secretsIn } from './secrets';

export const RUN_ID = 'RUN_ID';

export type StandIn = { pattern: RegExp; text: string };

const literally = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** Also as it is written inside JSON text and in a URL. */
function spellings(text: string): string {
  const inJson = JSON.stringify(text).slice(1, -1);
  const all = [text, inJson, inJson.replaceAll('/', '\\/'), encodeURIComponent(text.toWellFormed())];
  return [...new Set(all)].map(literally).join('|');
}

export const forText = (original: string, text: string): StandIn => ({
  pattern: new RegExp(spellings(original), 'g'),
  text,
});

/** `/work` is not the start of `/workshop`, nor the end of `example.com/work`. */
export const forFolder = (folder: string, text: string): StandIn => ({
  pattern: new RegExp(String.raw`(?<=^|[^\p{L}\p{N}_.~-]|\\[nt])(?:${spellings(folder)})(?!\.?[\p{L}\p{N}_-])`, 'gu'),
  text,
});

/** A Colossus step reports the digest of the program that it called, which any edit of that one changes. */
function digestsIn(value: Json | undefined, name = ''): string[] {
  if (typeof value === 'object' && value) return Object.entries(value).flatMap(([key, each]) => digestsIn(each, key));
  if (typeof value !== 'string') return [];
  const labelled = name === 'workflow_hash' ? `"${name}":"${value}"` : value;
  return [...labelled.matchAll(/"workflow_hash":"([\da-f]{64})"/g)].map(([, digest = '']) => digest);
}

/** Those that a value shows the need for by itself, on any machine. The longest secret first, since it may hold another. */
export function standInsFor(value: Json): StandIn[] {
  const secrets = [...new Set(secretsIn(value))].sort((a, b) => b.length - a.length);
  const digests = [...new Set(digestsIn(value))];
  return [...secrets.map((secret) => forText(secret, HIDDEN)), ...digests.map((digest) => forText(digest, 'DIGEST'))];
}

/** Keys too. Bytes in base64 stay as they are. */
export function withStandIns(value: Json, standIns: StandIn[]): Json {
  if (standIns.length === 0) return value;
  const replaced = (original: string): string =>
    standIns.reduce((result, { pattern, text }) => result.replace(pattern, () => text), original);
  if (typeof value === 'string') return replaced(value);
  if (Array.isArray(value)) return value.map((item) => withStandIns(item, standIns));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [replaced(key), key === 'base64' ? each : withStandIns(each, standIns)]),
  );
}
