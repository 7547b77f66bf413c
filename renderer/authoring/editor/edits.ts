import { create } from 'zustand';
import type { Edit } from '#shared/contract/authoring';
import { api, client, queryClient } from '../../api/client';
import { latestWriter } from '../../api/latest-writer';
import { toast } from '../../ui/toast-store';

export type FileAddress = { path: string; file: string };

/** A program's unsaved edits, by file. */
export type Edits = ReadonlyMap<string, Edit>;

const NONE: Edits = new Map();

const useAllEdits = create<Record<string, Edits>>(() => ({}));

export const useEdits = (path: string): Edits => useAllEdits((all) => all[path] ?? NONE);

const editsOf = (path: string): Edits => useAllEdits.getState()[path] ?? NONE;

/** Loads the edits that an earlier window left unsaved. After that, edits only go from this window to the host. */
export async function recoverEdits(path: string): Promise<void> {
  const kept = await client.authoring.unsavedEdits({ path });
  useAllEdits.setState((all) => ({ [path]: all[path] ?? new Map(kept) }));
}

const keep = latestWriter((_, input: FileAddress & { edit: Edit | null }) => client.authoring.keepEdit(input));

export function setEdit({ path, file }: FileAddress, edit: Edit | null): void {
  const edits = new Map(editsOf(path));
  if (edit) edits.set(file, edit);
  else edits.delete(file);
  useAllEdits.setState({ [path]: edits });
  keep(JSON.stringify([path, file]), { path, file, edit }).catch(toast.error);
}

async function saveFile({ path, file }: FileAddress, edit: Edit): Promise<void> {
  const saved = await client.authoring.writeFile({ path, file, ...edit });
  const { queryKey } = api.authoring.readFile.queryOptions({ input: { path, file } });
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, saved);
  // Typing may have gone on meanwhile.
  const text = editsOf(path).get(file)?.text ?? edit.text;
  setEdit({ path, file }, text === edit.text ? null : { text, basedOn: saved.version });
}

const saveInTurn = latestWriter<void>(async (path) => {
  const results = await Promise.allSettled([...editsOf(path)].map(([file, edit]) => saveFile({ path, file }, edit)));
  const refused = results.find((result) => result.status === 'rejected');
  if (refused) throw refused.reason;
});

/** Saves every edit that can be saved, and rejects if one cannot. */
export const saveEdits = (path: string): Promise<void> => saveInTurn(path);

export async function renameFile(from: FileAddress, to: string): Promise<void> {
  await client.authoring.renameFile({ ...from, to });
  const edit = editsOf(from.path).get(from.file) ?? null;
  setEdit(from, null);
  setEdit({ ...from, file: to }, edit);
}

export async function removeFile(address: FileAddress): Promise<void> {
  await client.authoring.removeFile(address);
  setEdit(address, null);
}
