import { QueryObserver } from '@tanstack/react-query';
import { useState } from 'react';
import { touchesFiles } from '#shared/abilities';
import type { Workspace } from '#shared/contract/authoring';
import type { Run } from '#shared/contract/runs';
import { useAction } from '../../../api/action';
import { api, client, queryClient } from '../../../api/client';
import { setDraft } from '../../../api/drafts';
import { failureOf, isGone } from '../../../api/failure';
import type { Submitted } from '../../../chat/ProgramForm';
import { runInTheWay } from '../../../runs/continuing/Refusal';
import { currentRoute, replaceRoute, useRoute } from '../../../window/navigation';

export type Attempt = {
  /** In place of the last input. */
  given?: Submitted;
  /** The form showed the working folder. */
  choseFolder?: boolean;
  /** Reuse nothing. */
  afresh?: boolean;
  /** A run to cancel first, since it is still under way. */
  cancelling?: string;
};

export interface Trying {
  /** Whether anything stands beside the code. */
  isOpen: boolean;
  runId?: string;
  tab: string;
  isStarting: boolean;
  /** Why the last attempt did not start. */
  refusal: unknown;
  attempt?: Attempt;
  start(attempt?: Attempt): void;
  openTab(tab: string): void;
  forgetRefusal(): void;
  close(): void;
}

/** The refusals that other input or another choice can answer. */
const FOR_THE_FORM = ['invalid_input', 'model_not_connected', 'bad_workdir'];

/** What has been typed into the form, until a run is started with it. */
export const inputDraftKey = (path: string): string => `try:${path}`;

/** Resolves once the run has ended, which may take as long as its compensation. */
async function cancel(id: string): Promise<void> {
  if ((await client.runs.cancel({ id })).finishedAt) return;
  const observer = new QueryObserver(queryClient, api.runs.show.queryOptions({ input: { id } }));
  await new Promise<void>((resolve) =>
    observer.subscribe(({ data, error }) => (error || data?.finishedAt) && resolve()),
  );
  observer.destroy();
}

/** A program that touched no files ran in the home folder, which nobody chose. Now that it does, a person must choose. */
async function needsFolder(path: string, workdir: string): Promise<boolean> {
  if (workdir !== (await client.system.info()).homeFolder) return false;
  return touchesFiles((await client.catalog.use({ path })).abilities);
}

/** Runs the working copy once `save` has put it on disk. The run is in the address, so it outlasts a reload. */
export function useTry({ path, name }: Workspace, save: () => Promise<unknown>): Trying {
  const route = useRoute();
  const runId = route.page === 'authoring' ? route.run : undefined;
  const [tab, setTab] = useState<string>();
  // What was agreed to in the form holds for as long as the editor is open. No run inherits `unconfined`.
  const [agreed, setAgreed] = useState<Attempt>();

  function show(run?: string): void {
    // The author may have gone elsewhere meanwhile.
    const now = currentRoute();
    if (now.page === 'authoring' && route.page === 'authoring' && now.path === route.path)
      replaceRoute({ ...now, run });
  }

  /** Gives no run when the form has to be filled in first. */
  async function begin({ given, afresh, cancelling }: Attempt): Promise<Run | undefined> {
    await save();
    if (cancelling) await cancel(cancelling);
    const program = { path };
    const last = await lastRun(name, runId);
    if (given && (!last || afresh || given.workdir !== last.workdir)) return client.runs.start({ ...given, program });
    if (!last || (!given && !agreed?.choseFolder && (await needsFolder(path, last.workdir)))) return undefined;
    return client.continuing.start({ unconfined: agreed?.given?.unconfined, ...given, id: last.id, program });
  }

  const action = useAction({
    mutationFn: begin,
    onMutate: () => setTab(tab ?? 'run'),
    onSuccess(run, attempt) {
      if (attempt.given) {
        setDraft(inputDraftKey(path), null);
        setAgreed(attempt);
      }
      if (run) show(run.id);
      setTab(run ? 'run' : 'input');
    },
    onError(error, { given }) {
      const other = runInTheWay(error);
      if (other) show(other);
      setTab(!other && (given || FOR_THE_FORM.includes(failureOf(error).code)) ? 'input' : 'run');
    },
    meta: { inline: true },
  });

  return {
    // The address may lose its run, as when a saved test is opened.
    isOpen: runId !== undefined || tab === 'input' || (tab !== undefined && (action.isPending || action.isError)),
    runId,
    tab: tab ?? 'run',
    isStarting: action.isPending,
    refusal: action.error,
    attempt: action.variables,
    start: (attempt = {}) => action.mutate(attempt),
    openTab: setTab,
    forgetRefusal: () => action.isError && action.reset(),
    close() {
      action.reset();
      setTab(undefined);
      show(undefined);
    },
  };
}

/** The run that a try goes on from: the one beside the code, or else the program's newest. */
export async function lastRun(program: string, id?: string): Promise<Pick<Run, 'id' | 'input' | 'workdir'> | null> {
  const shown = id && (await client.runs.show({ id }).catch((error) => (isGone(error) ? null : Promise.reject(error))));
  return shown || client.continuing.latest({ program });
}
