import { isUtf8 } from 'node:buffer';
import type { ChangeDiff, PathState } from '#shared/contract/changes';
import { diffOf } from '../base/diff';
import { readCopy, type Store } from './copies';
import type { NetChange } from './fold';
import { isUnread } from './state';

/** Nobody reads a longer diff, and finding it would take seconds. */
const MOST_TEXT_BYTES = 2 * 2 ** 20;

async function textOf(store: Store, state: PathState | null): Promise<string | null | ChangeDiff> {
  if (!state || state.kind === 'folder') return null;
  if (state.kind === 'link') return `link to ${state.target}\n`;
  if (state.size > MOST_TEXT_BYTES) return { omitted: 'large' };
  const bytes = isUnread(state) ? undefined : await readCopy(store, state.digest);
  if (!bytes) return { omitted: 'no_copy' };
  return bytes.includes(0) || !isUtf8(bytes) ? { omitted: 'binary' } : bytes.toString();
}

const contentOf = (state: PathState | null): string | undefined =>
  state?.kind === 'file' ? state.digest : state?.kind === 'link' ? `link ${state.target}` : undefined;

/**
 * What someone else did between two steps is not in it. Each side is redacted whole, since a diff would cut a secret of
 * several lines apart.
 */
export async function patchOf(
  store: Store,
  { path, spans }: Pick<NetChange, 'path' | 'spans'>,
  redact: (text: string) => string,
): Promise<ChangeDiff> {
  let patch = '';
  for (const span of spans.filter(({ before, after }) => contentOf(before) !== contentOf(after))) {
    const sides: (string | null)[] = [];
    for (const state of [span.before, span.after]) {
      const text = await textOf(store, state);
      if (text !== null && typeof text !== 'string') return text;
      sides.push(text && redact(text));
    }
    patch += await diffOf(redact(path), sides[0] ?? null, sides[1] ?? null);
  }
  return patch ? { patch } : {};
}
