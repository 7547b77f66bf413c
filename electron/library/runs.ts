import type { ContinueRequest } from '#shared/contract/continuing';
import type * as contract from '#shared/contract/runs';
import { targetIn } from '#shared/sign-in-target';
import { relativeTo } from '../files/paths';
import type { Runs } from '../runs';
import type { Continuing } from '../runs/continuing';
import type { FullHost, Run, Wait } from './types';

/** A new kind of wait would break code that handles every kind, so a sign-in shows as a signal that is awaited. */
function publicWait(wait: contract.Wait): Wait {
  if (wait.kind !== 'sign_in') return wait;
  const { reason, lacks } = wait;
  return { ...wait, kind: 'signal', type: 'sign_in', signIn: { ...targetIn(wait), reason, lacks } };
}

type SignalRequest = Parameters<Runs['signal']>[0];

/** Sending the signal that a wait for a sign-in shows has the call try again, as it would end any other wait. */
async function sendSignal(runs: Runs, request: SignalRequest): Promise<contract.Run> {
  const isSignIn = request.type === 'sign_in' && runs.waitsOf(request.id).some(({ kind }) => kind === 'sign_in');
  return isSignIn ? runs.resume({ id: request.id }) : runs.signal(request);
}

export function publicRuns(runs: Runs, continuing: Continuing, onWarning: (message: string) => void): FullHost['runs'] {
  const locate = relativeTo('.');

  function givingRun<Request>(method: (request: Request) => Promise<contract.Run>): (request: Request) => Promise<Run> {
    return async (request) => {
      const { copies, askedAbout: _askedAbout, ...run } = await runs.onDisk(await method(request));
      return { ...run, waits: run.waits.map(publicWait), files: [...copies.values()] };
    };
  }

  return {
    ...runs,
    start: givingRun((request: contract.StartRequest) => runs.startWith(request, { onWarning, locate })),
    settled: givingRun(runs.settled),
    show: givingRun(runs.show),
    inbox: async () => (await runs.inbox()).map(publicWait),
    answer: givingRun((request: Parameters<Runs['answer']>[0]) => runs.answerWith(request, { locate })),
    consent: givingRun(runs.consent),
    resolve: givingRun(runs.resolve),
    signal: givingRun((request: SignalRequest) => sendSignal(runs, request)),
    resume: givingRun(runs.resume),
    cancel: givingRun(runs.cancel),
    continue: givingRun((request: ContinueRequest) => continuing.startWith(request, { onWarning })),
  };
}
