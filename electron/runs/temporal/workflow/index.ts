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
} from '@temporalio/workflow';
import { unpackSnapshots } from '../packing';
import type { PageRequest } from '../pages';
import {
  MAIL_SIGNAL,
  type Mail,
  OTHER_PROTOCOL,
  PAGE_QUERY,
  protocolOf,
  WAKE_SIGNAL,
  type WorkflowInput,
} from '../protocol';
import { createActivityGate, local } from './activity-gate';
import { hasEnded, keepHistoryShort, shedHistory } from './continuing';
import { inlinePayload, readPage, receiveMail } from './messages';
import { openState } from './state';
import { runStore } from './stores';
import { createTree } from './tree';

export { payloadConverter } from '../payloads';
export { interceptors } from './query-guard';

/** A cancel stops calls in the engine's way, with compensation, so Temporal's own must not reach them. */
const shielded = <Result>(work: () => Result | Promise<Result>): Promise<Result> =>
  CancellationScope.nonCancellable(async () => work());

/** However it ends, it gives its entries if they fit in one page, so that they can be read with no worker. */
export async function repertoireRun(input: WorkflowInput, bytes: Uint8Array): Promise<RawValue | null> {
  // Not a failure of the workflow but of its task, which leaves the run whole for a worker that can go on with it.
  if (input.protocol !== protocolOf(input)) throw new Error(OTHER_PROTOCOL);
  const { rootId: id } = input;
  const state = openState(input);
  const gate = createActivityGate();
  const tree = createTree(state, gate);
  setHandler(defineSignal<[Mail]>(MAIL_SIGNAL), (mail) => void shielded(() => receiveMail(state, tree, mail)));
  setHandler(defineSignal(WAKE_SIGNAL), () => {});
  setHandler(defineQuery<RawValue, [PageRequest]>(PAGE_QUERY), (request) =>
    inlinePayload(readPage(state, tree, request)),
  );
  CancellationScope.current().cancelRequested.catch(() =>
    shielded(() => tree.advance(() => runStore(state).requestCancel(id))),
  );

  async function driveToTheEnd(): Promise<void> {
    let hasBlobs = false;
    try {
      const { snapshot } = input;
      const { terms } = state.values(id);
      const admission = await gate.ask(0, () => local.admit({ terms, snapshot }, bytes));
      ({ hasBlobs } = admission);
      tree.start(unpackSnapshots(snapshot, bytes), admission);
      await keepHistoryShort(state, gate, bytes, hasBlobs);
    } catch (error) {
      if (error instanceof ContinueAsNew) throw error;
      tree.fail(error);
      await condition(() => hasEnded(state));
    }
    if (hasBlobs) await shedHistory(state);
  }
  if (!hasEnded(state)) await shielded(driveToTheEnd);

  const first = readPage(state, tree, { after: 0, offset: 0 });
  const page = first.live && first.slice.length === first.length ? inlinePayload(first) : null;
  const { status } = state.run(id);
  if (status === 'completed') return page;
  const { code = status, message = 'The run was cancelled.' } = state.values(id).error ?? {};
  // Benign, since a program's failure is none of its worker's, and should not count in that one's metrics.
  throw ApplicationFailure.create({
    message: message.slice(0, 1_000),
    type: code,
    details: [page],
    category: 'BENIGN',
  });
}
