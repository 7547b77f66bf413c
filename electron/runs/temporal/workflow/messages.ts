import { defaultPayloadConverter, RawValue } from '@temporalio/common';
import { encodeText } from '#shared/text';
import { encodePage, type Page, type PageRequest } from '../pages';
import { type Entry, INLINE, KEEP_INLINE, type Mail } from '../protocol';
import type { Book } from './book';
import type { Tree } from './tree';

export function receiveMail(book: Book, tree: Tree, mail: Mail): void {
  const { loose } = book;
  const unfinished = book.unfinished().map(({ id }) => id);
  if (mail.kind === 'reply') {
    // The step may have gone on to ask for something else, which this does not answer.
    const step = book.step(mail.runId, mail.number);
    if (step?.wait === mail.wait && step.finished_at === null) book.storeReply(mail.runId, mail.number, mail.reply);
  } else if (mail.kind === 'signal') {
    const { runId, signal } = mail;
    if (loose.signalsSeen.includes(`${runId} ${signal.id}`)) return;
    loose.signalsSeen.push(`${runId} ${signal.id}`);
    loose.signals.push({ runId, signal });
  } else {
    loose.grants = mail.grants;
    loose.heard = Math.max(loose.heard, mail.nudges);
    for (const id of mail.cancelling) book.requestCancel(id);
  }
  tree.advance(() => unfinished);
}

export function readPage(book: Book, tree: Tree, { after, offset }: PageRequest): Page {
  const texts: string[] = [];
  let characters = 0;
  let last: Entry | undefined;
  for (const entry of book.entries()) {
    if (entry.revision <= after) continue;
    const text = JSON.stringify(entry);
    characters += text.length + 1;
    if (last && characters >= INLINE.startBytes) break;
    texts.push(text);
    last = entry;
  }
  const whole = encodeText(`[${texts.join(',')}]`);
  const isNewest = !last || last.revision === book.revision;
  return {
    slice: whole.subarray(offset, offset + INLINE.startBytes),
    length: whole.length,
    tag: `${texts.length} up to ${last?.revision}`,
    live: isNewest ? { heard: book.loose.heard, revision: book.revision, statuses: tree.statuses() } : undefined,
  };
}

export function inlinePayload(page: Page): RawValue {
  const { metadata, data } = defaultPayloadConverter.toPayload(encodePage(page));
  return RawValue.fromPayload({ data, metadata: { ...metadata, [KEEP_INLINE]: Uint8Array.of(1) } });
}
