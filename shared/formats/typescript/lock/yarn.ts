// yarn.lock, as Yarn 1 writes it. A package's id is the first of the requests that head its entry, such as `ms@^2.0.0`.
import { type Edge, type Entry, type Lock, originOf, splitAtVersion, UnreadableLock, unaliased } from './lock';

export function readYarnLock(text: string): Lock {
  if (/^__metadata:/m.test(text)) throw new UnreadableLock("is from Yarn 2 or later, which keeps no archive's hash");
  const entries = new Map<string, { id: string; body: string }>();
  for (const [, head = '', body = ''] of text.matchAll(/^([^\s#].*):\n((?: .*\n?)*)/gm)) {
    const requests = head.split(', ').map(unquoted);
    for (const request of requests) entries.set(request, { id: requests[0] ?? request, body });
  }

  const edge = (name: string, wanted?: string): Edge => ({ name, wanted, id: entries.get(`${name}@${wanted}`)?.id });

  return {
    direct: edge,
    entry(id): Entry | undefined {
      const body = entries.get(id)?.body;
      if (body === undefined) return undefined;
      const [alias, wanted] = splitAtVersion(id);
      const fields = new Map(pairsIn(body, 2));
      const [resolved, sha1] = fields.get('resolved')?.split('#') ?? [];
      const listed = (kind: string): Edge[] =>
        pairsIn(body.match(new RegExp(`^  ${kind}:\n(?:    .*\n?)*`, 'm'))?.[0] ?? '', 4).map((pair) => edge(...pair));
      return {
        name: unaliased(alias, wanted)[0],
        version: fields.get('version'),
        integrity: fields.get('integrity') ?? integrityOfSha1(sha1),
        resolved,
        origin: originOf(wanted),
        edges: [...listed('dependencies'), ...listed('optionalDependencies').map((to) => ({ ...to, optional: true }))],
      };
    },
  };
}

const unquoted = (text: string): string => text.replace(/^"(.*)"$/, '$1');

function pairsIn(text: string, indent: number): [string, string][] {
  const lines = text.matchAll(new RegExp(`^ {${indent}}(\\S+) (.+)$`, 'gm'));
  return [...lines].map(([, key = '', value = '']) => [unquoted(key), unquoted(value)]);
}

/** Older entries have only the hash, in hexadecimal, that ends their address. */
function integrityOfSha1(hex = ''): string | undefined {
  if (!/^[0-9a-f]{40}$/.test(hex)) return undefined;
  return `sha1-${btoa(hex.replace(/../g, (byte) => String.fromCharCode(Number.parseInt(byte, 16))))}`;
}
