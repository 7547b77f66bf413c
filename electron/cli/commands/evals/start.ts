import { resolve } from 'node:path';
import type { EvalRequest } from '#shared/contract/evals';
import { Failure, isFailure } from '#shared/failure';
import type { Session } from '../../session';
import { programAt } from '../run';
import { runOptionsFrom } from '../run-flags';
import type { EvalFlags } from './flags';
import { followEval } from './follow';

export async function startEval(session: Session, targets: string[], flags: EvalFlags): Promise<void> {
  const host = await session.host();
  const { cases, runs = [], same, judge } = flags;
  const programs = [];
  for (const target of targets) programs.push(await programAt(host, target));
  const request: EvalRequest = {
    programs,
    models: flags.model?.flatMap((list) => list.split(',')).map((name) => name.trim()),
    cases: cases === undefined ? { runs } : { path: resolve(cases) },
    checks: [
      ...(same ? [{ kind: 'exact' as const }] : []),
      ...(judge === undefined ? [] : [{ kind: 'judge' as const, expected: judge }]),
    ],
    judge: flags.judgeModel,
    budgetUsd: flags.budget,
    workdir: flags.workdir ?? (cases === undefined ? undefined : process.cwd()),
    allow: flags.allow,
    ...runOptionsFrom(flags),
  };
  const { id } = await host.evals.startWith(request, { onOutput: session.progress }).catch((error) => {
    if (!isFailure(error, 'model_not_connected')) throw error;
    throw new Failure(error.code, `${error.message} Add --default-model to use it, or --model to choose others.`);
  });
  await followEval(session, id, flags);
}
