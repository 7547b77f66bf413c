import { digestOf } from '#shared/digest';
import { Failure } from '#shared/failure';
import { driverFor } from '#shared/formats/drivers';
import type { Snapshot } from '#shared/formats/format';
import type { LoadedProgram } from '#shared/formats/loaded';
import { snapshotId } from '#shared/formats/snapshot';
import type { Ports } from '../../core/ports';
import type { Admission } from '../activities';
import type { ActivityGate } from './activity-gate';
import { createCodePort } from './code';
import { prepareEffect } from './effects';
import { nextTurn } from './next-turn';
import type { WorkflowState } from './state';
import { journalStore, runStore } from './stores';
import { timer } from './timer';

/** What all the runs of one workflow share. */
export interface TreeContext extends Pick<Ports, 'advance' | 'watchSignIn' | 'past'> {
  state: WorkflowState;
  gate: ActivityGate;
  admission: Admission;
  /** By id, every program that was pinned, with what the worker parsed it to. */
  pinned: ReadonlyMap<string, { snapshot: Snapshot; definition: unknown }>;
}

/** Its driver is bound to this run, since what a program's code has said is kept by run. */
export function programFor(context: TreeContext, runId: string, id: string): LoadedProgram {
  const { state, gate, admission, pinned } = context;
  const { snapshot, definition } = pinned.get(id) as LoadedProgram;
  const driver = driverFor(snapshot.format, { code: createCodePort(state, gate, runId), env: admission.env });
  return { snapshot, driver, definition, description: driver.describe(definition) };
}

export function portsFor(context: TreeContext, runId: string): Ports {
  const { state, admission, advance, watchSignIn, past } = context;
  const { terms } = state.values(runId);
  return {
    runs: runStore(state),
    steps: journalStore(state, runId),
    past,
    programs: { load: async (snapshot) => programFor(context, runId, snapshotId(snapshot)) },
    prepare: (request) => prepareEffect(context, request, () => ({ runId, terms, grants: state.unmirrored.grants })),
    surroundings: () => ({ ...admission.surroundings, seed: digestOf([admission.surroundings.seed, runId]) }),
    // Secrets are masked where they are known: on the worker, and where the run was started.
    redact: (value) => value,
    async pinFromCatalog() {
      throw new Failure(
        'not_pinned',
        'A run on Temporal can call only the programs that were pinned with it. Run this one on the local engine.',
      );
    },
    advance,
    watchSignIn,
    takeUp: (childId) => advance(() => [childId]),
    // The mirror does so, where there is a person to tell.
    announce() {},
    alarm: (time, ring) => timer(time - Date.now(), ring),
    defer: (action) => void nextTurn().then(action),
  };
}
