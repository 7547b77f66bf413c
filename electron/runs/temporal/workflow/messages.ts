import { defaultPayloadConverter, RawValue } from '@temporalio/common';
import { canonicalJson, parseJson, stringifyJson } from '#shared/json';
import { encodeText } from '#shared/text';
import type { StepWait } from '../../core/records';
import { encodePage, type Page, type PageRequest } from '../pages';
import { type Entry, INLINE, KEEP_INLINE, type Mail } from '../protocol';
import type { WorkflowState } from './state';
import { runStore } from './stores';
import type { Tree } from './tree';

/** The text may be from an earlier version, which had its members in another order. */
const isSameWait = (wait: StepWait, text: string): boolean =>
  canonicalJson(parseJson(stringifyJson(wait))) === canonicalJson(parseJson(text));

export function receiveMail(state: WorkflowState, tree: Tree, mail: Mail): void {
  const { unmirrored } = state;
  const runs = runStore(state);
  const unfinished = state.unfinished().map(({ id }) => id);
  if (mail.kind === 'reply') {
    // The step may have gone on to ask for something else, which this does not answer.
    const step = state.step(mail.runId, mail.number);
    if (step?.wait && step.finishedAt === undefined && isSameWait(step.wait, mail.wait))
      runs.storeReply(mail.runId, mail.number, mail.reply);
  } else if (mail.kind === 'signal') {
    const { runId, signal } = mail;
    if (unmirrored.signalsSeen.includes(`${runId} ${signal.id}`)) return;
    unmirrored.signalsSeen.push(`${runId} ${signal.id}`);
    unmirrored.signals.push({ runId, signal });
  } else {
    unmirrored.grants = mail.grants;
    unmirrored.heard = Math.max(unmirrored.heard, mail.arrivals);
    for (const id of mail.cancelling) runs.requestCancel(id);
  }
  tree.advance(() => unfinished);
}

export function readPage(state: WorkflowState, tree: Tree, { after, offset }: PageRequest): Page {
  const texts: string[] = [];
  let characters = 0;
  let last: Entry | undefined;
  for (const entry of state.entries()) {
    if (entry.revision <= after) continue;
    const text = stringifyJson(entry);
    characters += text.length + 1;
    if (last && characters >= INLINE.startBytes) break;
    texts.push(text);
    last = entry;
  }
  const whole = encodeText(`[${texts.join(',')}]`);
  const isNewest = !last || last.revision === state.revision;
  return {
    slice: whole.subarray(offset, offset + INLINE.startBytes),
    length: whole.length,
    tag: `${texts.length} up to ${last?.revision}`,
    live: isNewest ? { heard: state.unmirrored.heard, revision: state.revision, statuses: tree.statuses() } : undefined,
  };
}

export function inlinePayload(page: Page): RawValue {
  const { metadata, data } = defaultPayloadConverter.toPayload(encodePage(page));
  return RawValue.fromPayload({ data, metadata: { ...metadata, [KEEP_INLINE]: Uint8Array.of(1) } });
}
