// The entry of the code that runs in Temporal's deterministic sandbox.
import type { RawValue } from '@temporalio/common';
import {
  ApplicationFailure,
  CancellationScope,
  ContinueAsNew,
  condition,
  defineQuery,
  defineSignal,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { unpackSnapshots } from '../packing';
import type { PageRequest } from '../pages';
import { MAIL_SIGNAL, type Mail, PAGE_QUERY, type Ticket } from '../protocol';
import { openBook } from './book';
import { hasEnded, keepHistoryShort, shedHistory } from './continuing';
import { inlinePayload, readPage, receiveMail } from './messages';
import { createTraffic, local } from './traffic';
import { createTree } from './tree';

/** A cancel stops calls in the engine's way, with compensation, so Temporal's own must not reach them. */
const shielded = <Result>(work: () => Result | Promise<Result>): Promise<Result> =>
  CancellationScope.nonCancellable(async () => work());

/** However it ends, it gives its entries if they fit in one page, so that they can be read with no worker. */
export async function repertoireRun(ticket: Ticket, bytes: Uint8Array): Promise<RawValue | null> {
  const { workflowId: id } = workflowInfo();
  const book = openBook(id, ticket);
  const traffic = createTraffic();
  const tree = createTree(book, traffic);
  setHandler(defineSignal<[Mail]>(MAIL_SIGNAL), (mail) => void shielded(() => receiveMail(book, tree, mail)));
  setHandler(defineQuery<RawValue, [PageRequest]>(PAGE_QUERY), (request) =>
    inlinePayload(readPage(book, tree, request)),
  );
  CancellationScope.current().cancelRequested.catch(() => shielded(() => tree.advance(() => book.requestCancel(id))));

  async function driveToTheEnd(): Promise<void> {
    let hasBlobs = false;
    try {
      const { protocol, snapshot } = ticket;
      const { terms } = book.values(id);
      const admission = await traffic.ask(0, () => local.admit({ protocol, terms, snapshot }, bytes));
      ({ hasBlobs } = admission);
      tree.start(unpackSnapshots(snapshot, bytes), admission);
      await keepHistoryShort(book, traffic, bytes, hasBlobs);
    } catch (error) {
      if (error instanceof ContinueAsNew) throw error;
      tree.fail(error);
      await condition(() => hasEnded(book));
    }
    if (hasBlobs) await shedHistory(book);
  }
  if (!hasEnded(book)) await shielded(driveToTheEnd);

  const first = readPage(book, tree, { after: 0, offset: 0 });
  const page = first.live && first.slice.length === first.length ? inlinePayload(first) : null;
  const { status } = book.run(id);
  if (status === 'completed') return page;
  const { code = status, message = 'The run was cancelled.' } = book.values(id).error ?? {};
  // Benign, since a program's failure is none of its worker's, and should not count in that one's metrics.
  throw ApplicationFailure.create({
    message: message.slice(0, 1_000),
    type: code,
    details: [page],
    category: 'BENIGN',
  });
}
