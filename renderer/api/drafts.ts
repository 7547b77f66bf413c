import { useQuery } from '@tanstack/react-query';
import type { Dispatch, SetStateAction } from 'react';
import { create } from 'zustand';
import type { Json } from '#shared/json';
import { api, client, queryClient } from './client';
import { keptWriter } from './kept-writer';

/** What was typed here and the host does not have. Once it has, its copy is shown, which another tab may change. */
const useTyped = create<Record<string, Json | undefined>>(() => ({}));

const keptDraft = (key: string) => api.drafts.read.queryOptions({ input: { key } });

const write = keptWriter<Json>('drafts', async (key, value) => {
  if (!(await client.drafts.keep({ key, value }))) return;
  const { queryKey } = keptDraft(key);
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, value);
  if (useTyped.getState()[key] === value) useTyped.setState({ [key]: undefined });
});

function currentDraft(key: string): Json | undefined {
  const copies = [useTyped.getState()[key], write.unsent(key), queryClient.getQueryData(keptDraft(key).queryKey)];
  return copies.find((copy) => copy !== undefined);
}

function setDraft(key: string, value: Json): void {
  useTyped.setState({ [key]: value });
  write(key, value);
}

/** A `useState` of JSON that outlasts the page, the window and the host, and a function that drops it. */
export function useDraft<Value>(key: string, initial: Value): [Value, Dispatch<SetStateAction<Value>>, () => void] {
  useTyped((typed) => typed[key]);
  useQuery({ ...keptDraft(key), notifyOnChangeProps: ['data'] });
  const current = (): Value => (currentDraft(key) as Value | undefined) ?? initial;
  return [
    current(),
    (next) => setDraft(key, ((next instanceof Function ? next(current()) : next) ?? null) as Json),
    () => setDraft(key, null),
  ];
}
