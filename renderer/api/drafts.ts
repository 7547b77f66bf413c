import { useQuery } from '@tanstack/react-query';
import type { Dispatch, SetStateAction } from 'react';
import { useStore } from 'zustand';
import type { Json } from '#shared/json';
import { api, client, queryClient } from './client';
import { keptWriter } from './kept-writer';

const keptDraft = (key: string) => api.drafts.read.queryOptions({ input: { key } });

/** Null drops a draft. */
export const setDraft = keptWriter<Json>('drafts', async (key, value) => {
  if (!(await client.drafts.keep({ key, value }))) return false;
  const { queryKey } = keptDraft(key);
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, value);
  return true;
});

function currentDraft(key: string): Json | undefined {
  const typed = setDraft.typed.getState();
  return typed.has(key) ? typed.get(key) : queryClient.getQueryData(keptDraft(key).queryKey);
}

/** A `useState` of JSON that outlasts the page, the window and the host, and a function that drops it. */
export function useDraft<Value>(key: string, initial: Value): [Value, Dispatch<SetStateAction<Value>>, () => void] {
  useStore(setDraft.typed, (typed) => typed.get(key));
  useQuery({ ...keptDraft(key), notifyOnChangeProps: ['data'] });
  const current = (): Value => (currentDraft(key) as Value | undefined) ?? initial;
  return [
    current(),
    (next) => setDraft(key, ((next instanceof Function ? next(current()) : next) ?? null) as Json),
    () => setDraft(key, null),
  ];
}
