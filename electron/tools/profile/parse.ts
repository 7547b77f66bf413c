import { isAbsolute } from 'node:path';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { Failure } from '#shared/failure';
import { isJsonObject } from '#shared/json';
import { LIMITS } from '#shared/limits';
import { positive, systemText } from '../builtin';
import { tooLarge } from '../size';
import { isLoopback } from '../web/addresses';
import type { Profile } from './profile';

const absolutePath = systemText.refine(isAbsolute, 'Must be an absolute path');

function isOrigin(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const url = new URL(text);
  return url.href === `${url.origin}/` && (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url)));
}

const destination = z
  .string()
  .refine(
    (text) => text === '*' || isOrigin(text),
    'Must be "*" or an origin with no path; plain HTTP only on loopback',
  )
  .transform((text) => (text === '*' ? text : new URL(text).origin));

const forOtherBackends = z
  .union([z.null(), z.literal(false)], 'Only a backend that Repertoire lacks uses this')
  .optional();

const schema = z.strictObject({
  backend: z
    .literal('native', { error: ({ input }) => `Repertoire has no ${JSON.stringify(input)} backend. Use native` })
    .optional(),
  profile: z.string().min(1).default('offline-default'),
  filesystem: z
    .array(z.strictObject({ root: absolutePath, mode: z.enum(['metadata', 'read', 'write', 'execute']) }))
    .default([]),
  executables: z.array(absolutePath).default([]),
  environment: z.array(z.string().regex(/^[A-Za-z_]\w*$/, "Must be a variable's name")).default([]),
  networkDestinations: z
    .array(destination)
    .refine((origins) => new Set(origins).size === origins.length, 'Lists an origin twice')
    .default([]),
  timeoutMs: positive.max(2 ** 31 - 1).default(30_000),
  maxOutputBytes: positive.min(1024).default(4 * 2 ** 20),
  maxMemoryBytes: positive.default(2 ** 30),
  maxConcurrency: positive.default(1),
  maxProcesses: z.never('The native backend cannot enforce this. Remove it').optional(),
  acknowledgeDangerFullAccess: forOtherBackends,
  acknowledgeExternalBoundary: forOtherBackends,
  allowBrokerFallback: forOtherBackends,
  helperPath: forOtherBackends,
  ociRuntime: forOtherBackends,
  ociImage: forOtherBackends,
  ociProxyImage: forOtherBackends,
});

/** Where the key at this path is written, or else the nearest thing that holds it. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

/** Takes a configuration file with a `sandbox` block, or the block's contents alone. */
export function parseProfile(yaml: string): Profile {
  if (Buffer.byteLength(yaml) > LIMITS.definitionBytes) throw tooLarge('The sandbox profile', LIMITS.definitionBytes);
  const lineCounter = new LineCounter();
  const document = parseDocument(yaml.replace(/^\ufeff/, ''), { lineCounter, prettyErrors: false, stringKeys: true });
  const at = (offset: number, message: string): string => `Line ${lineCounter.linePos(offset).line}: ${message}.`;
  const refuse = (problems: string[]): Failure =>
    new Failure('invalid_profile', `The sandbox profile is not valid. ${problems.join(' ')}`);

  const [syntaxError] = document.errors;
  if (syntaxError) throw refuse([at(syntaxError.pos[0], syntaxError.message)]);
  visit(document, {
    Alias(_, { range }) {
      throw refuse([at(range?.[0] ?? 0, 'Aliases are not allowed. To mean any origin, quote the "*"')]);
    },
  });

  const data: unknown = document.toJS();
  const isBlock = isJsonObject(data) && 'sandbox' in data;
  const parsed = schema.safeParse(isBlock ? data.sandbox : data);
  if (parsed.success) return parsed.data;
  throw refuse(
    parsed.error.issues.map((issue) => {
      const unknownKey = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
      const path = [...(isBlock ? ['sandbox'] : []), ...issue.path];
      const message = path.length > 0 ? `${path.join('.')}: ${issue.message}` : issue.message;
      return at(offsetOf(document, [...path, ...unknownKey]), message);
    }),
  );
}
