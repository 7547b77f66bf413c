// Keys and tokens that Repertoire was never told of, such as one in a reply. Those that it knows never reach a journal.
import { isJsonObject, type Json } from '#shared/json';
import { SHORTEST_SECRET } from '#shared/tools/secrets';

/** Plain letters, so that it stays itself in a URL, a command or JSON text. */
export const HIDDEN = 'REDACTED';

const NAME =
  '(?:api[_-]?key|(?:secret|private|access)[_-]?key|secret|(?<!(?:page|next|sync|continuation)[_-]?)token|passw(?:or)?d|authorization)';
const SECRET_NAME = new RegExp(`${NAME}$`, 'i');

/** In each, the secret is the first group. */
const ISSUED = [
  /\b((?:sk|rk)[-_][\w-]{20,}|(?:gh[pousr]|github_pat|npm|hf|whsec|lin_api|ntn)_\w{20,}|(?:glpat|xox[abeprs]|xapp)-[\w-]{10,})/g,
  /\b((?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35}|ya29\.[\w-]{20,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)/g,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\n)*((?:(?!-----)[\s\S])+?)(?:\s|\\n)*-----END/g,
  /:\/\/[^\s/:@]*:([^\s/@]{8,})@/g,
  /(?:hooks\.slack\.com\/\w+\/\w+\/\w+|discord(?:app)?\.com\/api\/webhooks\/\d+)\/([\w-]{20,})/g,
  /api\.telegram\.org\/bot\d+:([\w-]{20,})/g,
  /\bcurl\b[^\n]{0,500}? (?:-u|--user) ['"]?[^\s:]+:([^\s'"$]+)/g,
  // A password may be any word, with any sign in it. So it is known by its quotes, or by a variable's name in capitals.
  /passw(?:or)?d\\?["']? ?[:=] ?\\?["']([^\s"'\\$][^\s"'\\]*)\\?["']/gi,
  /(?:PASSW(?:OR)?D|_PASS|_PWD|SECRET)=["']?([^\s"'\\$<][^\s"'\\]*)/g,
];
const LABELLED = [
  /\b(?:Bearer|Basic|[Aa]uthorization: [Tt]oken) ([\w.+/=~-]+)/g,
  /[A-Z]_KEY=["']?([\w.+/=~-]{16,})/g,
  /[?&](?:key|sig|(?:X-\w+-)?Signature)=([\w.+/=~%-]{16,})/gi,
  new RegExp(String.raw`${NAME}\\?["']? ?[:=] ?\\?["']?([\w.+/=~%-]+)`, 'gi'),
];

/** What forms, samples and code have in a password's place. Hiding such a word everywhere would damage other text. */
const PLACEHOLDER = /^(password|required|optional|undefined|placeholder)$|^(os|process)\.|redacted/i;

/** Prose and code also follow such a label, as in "token: required". */
const isUnwordy = (value: string): boolean => /\d/.test(value) || /^[^._]{24,}$/.test(value);

const found = (text: string, patterns: RegExp[]): string[] =>
  patterns.flatMap((pattern) => [...text.matchAll(pattern)].map(([, secret = '']) => secret));

function underName(name: string, value: string): string[] {
  if (/^set-cookie$/i.test(name)) return found(value, [/(?:^|, )[^=;, ]+=([^;, ]+)/g]);
  if (/^cookie$/i.test(name)) return found(value, [/=([^; ]+)/g]);
  const secret = value.replace(/^(Bearer|Basic|Token) /i, '');
  return SECRET_NAME.test(name) && !/\s/.test(secret) && (/passw/i.test(name) || isUnwordy(secret)) ? [secret] : [];
}

/** Each as often as it is found. */
export function secretsIn(value: Json | undefined, name = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => secretsIn(item, name));
  if (isJsonObject(value)) return Object.entries(value).flatMap(([key, member]) => secretsIn(member, key));
  if (typeof value !== 'string' || name === 'base64') return [];
  const all = [...underName(name, value), ...found(value, ISSUED), ...found(value, LABELLED).filter(isUnwordy)];
  return all.filter((secret) => secret.length >= SHORTEST_SECRET && !PLACEHOLDER.test(secret));
}
