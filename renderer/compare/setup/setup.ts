import type { EvalRequest } from '#shared/contract/evals';
import { messageOf } from '#shared/failure';
import { budgetIn } from '../budget';
import type { CasesFile } from './CasesFileField';
import { type CheckDraft, readCheck } from './checks';
import type { Version } from './versions';

/** What is kept for a program's next comparison. */
export type Habits = {
  models: string[];
  checks: CheckDraft[];
  judge?: string;
  budget: string;
  workdir: string;
  readsNetwork: boolean;
};

export const NO_HABITS: Habits = { models: [], checks: [], budget: '', workdir: '', readsNetwork: false };

/** What is chosen for this one alone. */
export type Choices = { versions: string[]; source: 'runs' | 'file'; runs: string[] };

export type Setup = Habits & Choices & { file: CasesFile | null };

/** The request that the form stands for, or else what it still `lacks`. */
export function requestOf(setup: Setup, versions: Version[]): { request?: EvalRequest; lacks?: string } {
  const { source, runs, file, models, judge, budget, workdir, readsNetwork } = setup;
  // The oldest comes first, and so is the baseline.
  const programs = versions.flatMap(({ id, program }) => (setup.versions.includes(id) ? program : [])).reverse();
  const cases = source === 'runs' ? runs.length > 0 && { runs } : file && { name: file.name, text: file.text };
  const checks = setup.checks.map((draft) => readCheck(draft).check);
  if (programs.length === 0) return { lacks: 'Choose a revision.' };
  if (!cases) return { lacks: source === 'runs' ? 'Choose a past run.' : 'Choose a file of cases.' };
  if (checks.includes(undefined)) return { lacks: 'Finish each check, or remove it.' };
  let budgetUsd: number | undefined;
  try {
    budgetUsd = budgetIn(budget);
  } catch (error) {
    return { lacks: messageOf(error) };
  }
  return {
    request: {
      programs,
      cases,
      checks: checks.filter((check) => check !== undefined),
      models: models.length > 0 ? models : undefined,
      judge,
      budgetUsd,
      workdir: workdir.trim() || undefined,
      allow: readsNetwork ? ['network'] : undefined,
    },
  };
}
