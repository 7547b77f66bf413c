import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { Failure } from '#shared/failure';
import { diagnose, readDocument } from '#shared/formats/declarative/problems';
import { shapeProblems } from '#shared/formats/declarative/shape';
import { parseYaml } from '#shared/formats/declarative/yaml';
import { isJsonObject, stringifyJson } from '#shared/json';
import { encodeText } from '#shared/text';
import { isLoopback } from '../../network/addresses';
import { positive, systemText } from '../builtin';
import type { Profile } from './profile';

const absolutePath = systemText.refine(isAbsolute, 'must be an absolute path');

function isOrigin(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const url = new URL(text);
  return url.href === `${url.origin}/` && (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url)));
}

const destination = z
  .string()
  .refine(
    (text) => text === '*' || isOrigin(text),
    'must be "*" or an origin with no path; plain HTTP only on loopback',
  )
  .transform((text) => (text === '*' ? text : new URL(text).origin));

const forOtherBackends = z
  .union([z.null(), z.literal(false)], 'is for a backend that Repertoire lacks. Remove it')
  .optional();

const schema = z.strictObject({
  backend: z
    .literal('native', { error: ({ input }) => `must be native. Repertoire has no ${stringifyJson(input)} backend` })
    .optional(),
  profile: z.string().min(1).default('offline-default'),
  filesystem: z
    .array(z.strictObject({ root: absolutePath, mode: z.enum(['metadata', 'read', 'write', 'execute']) }))
    .default([]),
  executables: z.array(absolutePath).default([]),
  environment: z.array(z.string().regex(/^[A-Za-z_]\w*$/, "must be a variable's name")).default([]),
  networkDestinations: z
    .array(destination)
    .refine((origins) => new Set(origins).size === origins.length, 'lists an origin twice')
    .default([]),
  timeoutMs: positive.max(2 ** 31 - 1).default(30_000),
  maxOutputBytes: positive.min(1024).default(4 * 2 ** 20),
  maxMemoryBytes: positive.optional(),
  maxConcurrency: positive.default(1),
  maxProcesses: positive.optional(),
  acknowledgeDangerFullAccess: forOtherBackends,
  acknowledgeExternalBoundary: forOtherBackends,
  allowBrokerFallback: forOtherBackends,
  helperPath: forOtherBackends,
  ociRuntime: forOtherBackends,
  ociImage: forOtherBackends,
  ociProxyImage: forOtherBackends,
});

/** Takes a configuration file with a `sandbox` block, or the block's contents alone. */
export function parseProfile(yaml: string): Profile {
  const document = readDocument('profile', encodeText(yaml), parseYaml);
  const { value } = document;
  const isBlock = isJsonObject(value) && 'sandbox' in value;
  const block = isBlock ? value.sandbox : value;
  const found = diagnose(document, block === undefined ? [] : shapeProblems(schema, block, isBlock ? ['sandbox'] : []));
  if (found.length === 0) return schema.parse(block);
  const problems = found.map(({ line, message }) => `Line ${line}: ${message}`);
  throw new Failure('invalid_profile', `The sandbox profile is not valid. ${problems.join(' ')}`);
}
