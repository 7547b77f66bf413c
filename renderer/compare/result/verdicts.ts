import { useMemo } from 'react';
import { create } from 'zustand';
import { type CellAddress, cellEvidence, type Eval } from '#shared/contract/evals';
import type { Verdict } from '#shared/contract/outcomes';
import { api, client, queryClient } from '../../api/client';
import { latestWriter } from '../../api/latest-writer';
import { toast } from '../../ui/toast-store';

/** Null takes a verdict back. */
type Given = CellAddress & { verdict: Verdict | null };

/** Those that the host has not confirmed yet, by cell. */
const useGiven = create<Record<string, Given>>(() => ({}));

function withVerdicts(comparison: Eval, given: Given[]): Eval {
  const { id, columns } = comparison;
  const cells = [...comparison.cells];
  for (const each of given.filter((other) => other.id === id)) {
    const index = each.case * columns.length + each.column;
    if (cells[index]) cells[index] = { ...cells[index], verdict: each.verdict ?? undefined };
  }
  return { ...comparison, cells };
}

const writeInTurn = latestWriter<Given>(async (_, given) => {
  await client.evals.verdict(given);
  const { queryKey } = api.evals.show.queryOptions({ input: { id: given.id } });
  queryClient.setQueryData(queryKey, (shown) => shown && withVerdicts(shown, [given]));
});

/** Shows at once, and is taken off the screen again if the host does not get it. The last key pressed counts. */
export async function giveVerdict(given: Given): Promise<void> {
  const key = cellEvidence(given);
  useGiven.setState({ [key]: given });
  await writeInTurn(key, given).catch(toast.error);
  useGiven.setState(
    ({ [key]: latest, ...others }) => (latest && latest !== given ? { ...others, [key]: latest } : others),
    true,
  );
}

export function useLatestVerdicts(comparison: Eval): Eval {
  const given = useGiven();
  return useMemo(() => withVerdicts(comparison, Object.values(given)), [comparison, given]);
}
