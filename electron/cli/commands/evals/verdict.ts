import type { Verdict } from '#shared/contract/outcomes';
import { Failure } from '#shared/failure';
import { didYouMean } from '#shared/suggest';
import { revealed } from '#shared/text';
import type { Evals } from '../../../evals';
import type { Reply } from '../../session';

/** A name as the table shows it, or else a number from 1. */
function indexIn(names: string[], typed: string, what: string): number {
  const index = names.includes(typed) || !/^\d+$/.test(typed) ? names.indexOf(typed) : Number(typed) - 1;
  if (index in names) return index;
  const hint = didYouMean(typed, names) ?? `Give its name, or a number from 1 to ${names.length}.`;
  throw new Failure('unknown_cell', `This eval has no ${what} "${typed}". ${hint}`);
}

export async function giveVerdict(
  evals: Evals,
  id: string,
  typed: { case: string; column: string },
  verdict: Verdict | null,
): Promise<Reply> {
  const { cases, columns } = await evals.show({ id });
  const [names, labels] = [cases.map(({ name }) => name), columns.map(({ label }) => label)];
  const at = { id, case: indexIn(names, typed.case, 'case'), column: indexIn(labels, typed.column, 'column') };
  await evals.verdict({ ...at, verdict });
  const cell = `${names[at.case]} · ${labels[at.column]}`;
  return {
    json: { ok: true, verdict },
    text: revealed(verdict ? `Recorded ${verdict} for ${cell}.` : `${cell} has no verdict now.`),
  };
}
