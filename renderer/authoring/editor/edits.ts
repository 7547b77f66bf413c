import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { useStore } from 'zustand';
import type { Edit } from '#shared/contract/authoring';
import { api, client, queryClient } from '../../api/client';
import { keptWriter } from '../../api/kept-writer';
import { latestWriter } from '../../api/latest-writer';

export type FileAddress = { path: string; file: string };

/** A program's unsaved edits, by file. */
export type Edits = ReadonlyMap<string, Edit>;

/** By file. Null takes an edit back. */
type Changes = ReadonlyMap<string, Edit | null>;

type Change = FileAddress & { edit: Edit | null };

const keptEdits = (path: string) => api.authoring.unsavedEdits.queryOptions({ input: { path }, gcTime: 0 });

function withChanges(kept: [string, Edit][], changes: Changes): Edits {
  return new Map([...new Map([...kept, ...changes])].filter((pair): pair is [string, Edit] => pair[1] !== null));
}

/** Nothing until the host has said what it keeps, since typing before then would write over that. */
export function useEdits(path: string): Edits | undefined {
  const kept = useQuery(keptEdits(path)).data;
  const typed = useStore(keep.typed);
  return useMemo(() => kept && withChanges(kept, typedIn(path, typed)), [kept, path, typed]);
}

/** Notes what the host now keeps, without waiting to hear it again. */
async function noteKept({ path, file }: FileAddress, edit: Edit | null): Promise<void> {
  const { queryKey } = keptEdits(path);
  if (!queryClient.getQueryData(queryKey)) return;
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, (kept = []) => [...withChanges(kept, new Map([[file, edit]]))]);
}

const keep = keptWriter<Change>('edits', async (_, { edit, ...address }) => {
  await client.authoring.keepEdit({ ...address, edit });
  await noteKept(address, edit);
});

/** What was typed in a program and the host does not have yet. Once it has, every window shows the host's copy. */
const typedIn = (path: string, typed = keep.typed.getState()): Changes =>
  new Map([...typed.values()].filter((change) => change.path === path).map(({ file, edit }) => [file, edit]));

/** For use outside React, while the program is open. */
export const currentEdits = (path: string): Edits =>
  withChanges(queryClient.getQueryData(keptEdits(path).queryKey) ?? [], typedIn(path));

export const textsOf = (edits: Edits): Record<string, string> =>
  Object.fromEntries([...edits].map(([file, { text }]) => [file, text]));

export function setEdit({ path, file }: FileAddress, edit: Edit | null): void {
  keep(JSON.stringify([path, file]), { path, file, edit });
}

async function saveFile({ path, file }: FileAddress, edit: Edit): Promise<void> {
  const saved = await client.authoring.writeFile({ path, file, ...edit });
  const { queryKey } = api.authoring.readFile.queryOptions({ input: { path, file } });
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, saved);
  // Typing may have gone on meanwhile. The host has settled its own copy, but not what is still on its way there.
  const now = currentEdits(path).get(file);
  const left = now && now.text !== edit.text ? { text: now.text, basedOn: saved.version } : null;
  if (typedIn(path).has(file)) setEdit({ path, file }, left);
  else await noteKept({ path, file }, left);
}

const saveInTurn = latestWriter<void>(async (path) => {
  const edits = withChanges(await client.authoring.unsavedEdits({ path }), typedIn(path));
  const results = await Promise.allSettled([...edits].map(([file, edit]) => saveFile({ path, file }, edit)));
  const refused = results.find((result) => result.status === 'rejected');
  if (refused) throw refused.reason;
});

/** Saves every edit that can be saved, and rejects if one cannot. */
export const saveEdits = (path: string): Promise<void> => saveInTurn(path);
