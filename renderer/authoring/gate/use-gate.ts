import { useState } from 'react';
import type { Workspace } from '#shared/contract/authoring';
import { useAction } from '../../api/action';
import { client } from '../../api/client';
import { saveEdits } from '../editor/edits';
import { type GateJob, isUnderWay, runGateJob, useGateJob } from './jobs';
import type { Replacement } from './ReplaceDialog';

export interface Gate {
  job?: GateJob;
  /** What is being prepared or is under way. */
  busyWith?: GateJob['goal'];
  /** A publication that waits for the author to agree to replace this. */
  replacement?: Replacement;
  start(goal: GateJob['goal']): void;
  answer(replace: boolean): void;
}

/** Tests and publishes what is in the editor, saving it first. */
export function useGate({ path, published }: Workspace, on: { start(): void; published(): void }): Gate {
  const job = useGateJob(path);
  const [knownRevision, setKnownRevision] = useState(published);
  const [replacement, setReplacement] = useState<Replacement>();

  async function publish(expectedRevision?: string): Promise<void> {
    on.start();
    const input = { path, replace: expectedRevision !== undefined, expectedRevision };
    const ending = await runGateJob(path, 'publish', (signal) => client.authoring.publish(input, { signal }));
    if (ending?.kind !== 'done') return;
    setKnownRevision(ending.revision);
    on.published();
  }

  const prepare = useAction({
    async mutationFn(goal: GateJob['goal']) {
      await saveEdits(path);
      if (goal === 'test') {
        on.start();
        return void runGateJob(path, goal, (signal) => client.authoring.test({ path }, { signal }));
      }
      // The edits may have renamed the program, and someone else may have published it.
      const { name, published: revision } = await client.authoring.open({ path });
      if (revision) setReplacement({ name, revision, isUnseen: revision !== knownRevision });
      else void publish();
    },
  });

  return {
    job,
    busyWith: isUnderWay(job) ? job?.goal : prepare.isPending ? prepare.variables : undefined,
    replacement,
    start: prepare.mutate,
    answer(replace) {
      setReplacement(undefined);
      if (replace) void publish(replacement?.revision);
    },
  };
}
