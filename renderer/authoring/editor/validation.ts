import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { ValidationReport } from '#shared/contract/authoring';
import { api } from '../../api/client';
import type { Edits } from './edits';

const TYPING_PAUSE_MS = 300;

/** Validates the program as it stands in the editor, whenever typing pauses. */
export function useValidation(path: string, edits: Edits): UseQueryResult<ValidationReport> {
  const [settled, setSettled] = useState(edits);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(edits), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [edits]);
  const unsaved = Object.fromEntries([...settled].map(([file, { text }]) => [file, text]));
  return useQuery(
    api.authoring.validate.queryOptions({ input: { path, unsaved }, placeholderData: keepPreviousData, gcTime: 0 }),
  );
}
