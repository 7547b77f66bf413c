import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { ValidationReport, Workspace } from '#shared/contract/authoring';
import type { Diagnostic } from '#shared/formats/format';
import { api, queryClient } from '../../api/client';
import { useAtPause } from '../../ui/typing';
import { type Edits, textsOf } from './edits';
import { isTypeScript } from './languages';

/** Without a `length`, it is about the word or quoted text at its place. */
export type Problem = Diagnostic & { length?: number };

export type Validation = {
  report: UseQueryResult<ValidationReport>;
  /** The validator's, then the type checker's. */
  problems: Problem[];
  /** Until the first answer, which takes a moment. */
  isCheckingTypes: boolean;
  typeCheckError: Error | null;
  renew(): Promise<unknown>;
};

/** Checks the program as it stands in the editor, whenever typing pauses. */
export function useValidation({ path, mainFile }: Workspace, edits: Edits): Validation {
  const settled = useAtPause(edits);
  const options = { input: { path, unsaved: textsOf(settled) }, placeholderData: keepPreviousData, gcTime: 0 };
  const report = useQuery(api.authoring.validate.queryOptions(options));
  const types = useQuery(api.language.problems.queryOptions({ ...options, enabled: isTypeScript(mainFile) }));
  return {
    report,
    problems: useMemo(() => merged(report.data?.diagnostics, types.data), [report.data, types.data]),
    isCheckingTypes: types.isLoading,
    typeCheckError: report.error ? null : types.error,
    renew() {
      void queryClient.invalidateQueries({ queryKey: api.language.problems.key() });
      return report.refetch();
    },
  };
}

/** Where both find fault with a line, only the validator is heard, since it names the remedy. */
function merged(diagnostics: Diagnostic[] = [], typeProblems: Problem[] = []): Problem[] {
  const isNew = ({ file, line }: Problem): boolean =>
    !diagnostics.some((found) => found.file === file && found.line === line);
  return [...diagnostics, ...typeProblems.filter(isNew)];
}
