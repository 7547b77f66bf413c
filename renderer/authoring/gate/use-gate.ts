import { useState } from 'react';
import type { GateJob, Proposal } from '#shared/contract/authoring';
import { useAction } from '../../api/action';
import { client } from '../../api/client';
import { isUnderWay, startGateJob, useGateJob } from './jobs';

export interface Gate {
  job?: GateJob;
  /** What is being prepared or is under way. */
  busyWith?: GateJob['goal'];
  /** Why the last one could not begin. */
  refusal: unknown;
  /** A publication that waits for the author to agree to it. */
  proposal?: Proposal;
  start(goal: GateJob['goal']): void;
  publish(proposal: Proposal): Promise<void>;
  /** Tests, after recording again each recorded test that fails. */
  recordAgain(): Promise<void>;
  dismiss(): void;
}

/** Tests and publishes what is in the editor, once `save` has put it on disk. */
export function useGate(path: string, save: () => Promise<unknown>): Gate {
  const job = useGateJob(path);
  const [proposal, setProposal] = useState<Proposal>();

  const publish = ({ head, digest }: Proposal): Promise<void> =>
    startGateJob({
      action: 'publish',
      path,
      replace: head !== undefined,
      expectedRevision: head,
      expectedDigest: digest,
    });

  const prepare = useAction({
    async mutationFn(goal: GateJob['goal']) {
      await save();
      if (goal === 'test') return startGateJob({ action: 'test', path });
      const proposed = await client.authoring.propose({ path });
      return proposed.replaces || proposed.warnings.length > 0 ? setProposal(proposed) : publish(proposed);
    },
    meta: { inline: true },
  });

  return {
    job,
    busyWith: isUnderWay(job) ? job?.goal : prepare.isPending ? prepare.variables : undefined,
    refusal: prepare.error,
    proposal,
    start: prepare.mutate,
    publish,
    recordAgain: () => save().then(() => startGateJob({ action: 'test', path, update: true })),
    dismiss: () => setProposal(undefined),
  };
}
