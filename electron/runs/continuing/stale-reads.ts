// A read is made again here, to see whether someone else has changed what it read.
import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import type { Artifact } from '#shared/contract/runs';
import { isFailure } from '#shared/failure';
import type { RunFiles } from '#shared/files';
import { asText, canonicalJson, isJsonObject, type Json } from '#shared/json';
import { mediaTypeOf } from '#shared/media-types';
import { identityOf } from '#shared/reuse/matcher';
import { amended, type Past, type PastCall, refused } from '#shared/reuse/past';
import { A_WAIT, argumentsOf, fileAt, readBy, SOME_FILE } from '#shared/reuse/touches';
import { toolDeclaration } from '#shared/tools/declarations';
import { statsAt } from '../../changes/state';
import type { Database } from '../../store/database';
import type { Tools } from '../../tools';
import { realPath } from '../../tools/files/workspace';
import { toolScope } from '../core/consent';
import type { Terms } from '../core/records';
import { differingPaths, fileReadBy } from './differences';
import { type IsOwn, ownChanges, pathsWrittenBy } from './own-changes';

type Read = Pick<PastCall, 'tool' | 'input'>;

type Reading = { value: Json; modelView: Json; artifacts: Artifact[] };

export const readsFolder = (call: Read): boolean =>
  toolDeclaration(call.tool ?? '')?.ability === 'read' && readBy(call).length > 0;

/** Tells what a file would be stored as, and stores nothing. */
const measuring: RunFiles = {
  async keep({ name, mediaType, bytes }) {
    const hash = createHash('sha256');
    let size = 0;
    for await (const chunk of bytes) {
      hash.update(chunk);
      size += chunk.length;
    }
    return { $file: hash.digest('hex'), name, media_type: mediaTypeOf(name, mediaType), size };
  },
  async *open() {},
};

/** Reads the working folder as a run with these terms would, outside any run. */
export async function readNow(tools: Tools, terms: Terms, call: Read, signal: AbortSignal): Promise<Reading> {
  const scope = { ...toolScope('', terms, () => []), files: measuring };
  const prepared = await tools.prepare(call.tool ?? '', argumentsOf(call), scope);
  const { value, modelView = null, artifacts = [] } = await prepared.run({ signal, idempotencyKey: '' });
  return tools.redact({ value, modelView: modelView as Json, artifacts });
}

/** What it read, without the warning that a model is shown first. */
function readValueOf({ result }: PastCall): Json {
  const value = result && 'value' in result ? result.value : null;
  const view = isJsonObject(value) && isJsonObject(value.modelView) ? value.modelView : undefined;
  return view ? asText(view.text ?? '').replace(/^\[.*\]\n?/, '') : value;
}

function isSame({ result, artifacts = [] }: PastCall, now: Reading): boolean {
  const forms: Json[] = [now.value, { modelView: now.modelView }];
  const was = canonicalJson([result && 'value' in result ? result.value : null, artifacts]);
  return forms.some((value) => canonicalJson([value, now.artifacts]) === was);
}

/** What the earlier runs went on to change themselves is no reason to read again: they must see what they saw then. */
export async function withoutStaleReads(
  { db, tools }: { db: Database; tools: Tools },
  pasts: Past[],
  terms: Terms,
  signal: AbortSignal,
): Promise<Past[]> {
  if (!pasts.flat().some(readsFolder)) return pasts;
  const ownIn = ownChanges(db, pasts, terms.workdir);
  const reads = new Map<string, Reading | undefined>();

  async function check(call: PastCall, position: number, isOwn: IsOwn): Promise<PastCall> {
    const identity = identityOf(call);
    if (!reads.has(identity)) reads.set(identity, await readNow(tools, terms, call, signal).catch(unlessFailure));
    signal.throwIfAborted();
    const now = reads.get(identity);
    const links = linksOf(call, terms.workdir);
    if (now && isSame(call, now)) return amended(call, { dependsOn: [...links, A_WAIT] });
    const paths = differingPaths(call.tool ?? '', argumentsOf(call), readValueOf(call), now?.value);
    // A read that now fails although nothing differs is one that the run may no longer make.
    if (!paths || (!now && paths.length === 0)) return refused(call, 'changed');
    for (const path of new Set(paths))
      if (!(await isOwn(located(terms.workdir, path), position))) return refused(call, 'changed');
    return amended(call, { dependsOn: links });
  }

  const checked = pasts.map((past) => [...past]);
  for (const past of checked) {
    const isOwn = ownIn(past);
    for (const [position, call] of past.entries()) {
      if (call.result && readsFolder(call)) past[position] = await check(call, position, isOwn);
    }
  }
  return checked;
}

/** The file that a read leads to may be written under another name. Those of a hard link cannot be known. */
function linksOf(read: Read, folder: string): string[] {
  const file = fileReadBy(read.tool ?? '', argumentsOf(read));
  if (file === undefined) return [];
  const path = located(folder, file);
  return [(statsAt(path)?.nlink ?? 1) > 1 ? SOME_FILE : fileAt(path)];
}

function unlessFailure(error: unknown): undefined {
  if (!isFailure(error)) throw error;
}

function located(folder: string, path: string): string {
  try {
    return realPath(resolve(folder, path));
  } catch {
    return resolve(folder, path);
  }
}

/** A worker's folder cannot be looked at, so only a file that the earlier runs went on to write is not read again. */
export function withoutRemoteReads(past: Past, folder: string): Past {
  const lastWrites = new Map(
    past.flatMap((call, at) => pathsWrittenBy(call, folder).map((path) => [path, at] as const)),
  );
  return past.map((call, position) => {
    if (!call.result || !readsFolder(call)) return call;
    const file = fileReadBy(call.tool ?? '', argumentsOf(call));
    const isOwn = file !== undefined && (lastWrites.get(resolve(folder, file)) ?? -1) > position;
    return isOwn ? call : refused(call, 'elsewhere');
  });
}
