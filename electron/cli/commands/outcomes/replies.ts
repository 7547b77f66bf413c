import type { Binding, Comparison, Coverage, Grouping, Outcome, OutcomeGroup } from '#shared/contract/outcomes';
import { formatCost } from '#shared/format-cost';
import { revealed } from '#shared/text';
import { outcomeJson } from '../../../runs/views/outcome-json';
import type { Reply } from '../../session';
import { table } from '../../table';

const iso = (time: number): string => new Date(time).toISOString();

const codeText = ({ revision, digest = '' }: Binding): string =>
  revision ? revision.slice(0, 7) : `unpublished ${digest.replace(/^\w+:/, '').slice(0, 7)}`;

export function recordReply(outcome: Outcome): Reply {
  const { verdict, step, runId, program } = outcome;
  const subject = step ? `step ${step} of run ${runId}` : `run ${runId}`;
  const text = `Recorded ${verdict} for ${subject} (${program}, ${codeText(outcome)}).`;
  return { json: outcomeJson(outcome), text: revealed(text) };
}

export function listReply(outcomes: Outcome[]): Reply {
  const row = (outcome: Outcome): string[] => [
    iso(outcome.recordedAt),
    outcome.program,
    codeText(outcome),
    outcome.step ? `${outcome.runId} step ${outcome.step}` : outcome.runId,
    outcome.type,
    outcome.critical ? `${outcome.verdict} (critical)` : outcome.verdict,
    (outcome.note ?? outcome.reason ?? '').replace(/\s+/g, ' '),
  ];
  const header = ['RECORDED', 'PROGRAM', 'REVISION', 'RUN', 'TYPE', 'VERDICT', 'NOTE'];
  return {
    json: { outcomes: outcomes.map(outcomeJson) },
    text: outcomes.length > 0 ? revealed(table([header, ...outcomes.map(row)])) : 'No outcomes.',
  };
}

const coverageJson = ({ unresolvedBasisPoints, latestObservedAt, ...counts }: Coverage): object => ({
  ...counts,
  unresolved_basis_points: unresolvedBasisPoints,
  latest_observed_at: latestObservedAt === undefined ? null : iso(latestObservedAt),
});

const groupJson = (group: OutcomeGroup): object => ({
  handler: group.handler,
  digest: group.digest,
  revision: group.revision,
  models: group.models,
  ended: group.ended,
  unjudged: group.unjudged,
  verdicts: group.verdicts,
  critical: group.critical,
  scored: group.scored,
  score_basis_points_sum: group.scoreBasisPointsSum,
  duration_ms: group.durationMs ?? null,
  cost_usd: group.costUsd ?? null,
  unknown_costs: group.unknownCosts,
  coverage: coverageJson(group.coverage),
});

function groupRow(group: OutcomeGroup): string[] {
  const { handler, digest, models, ended, verdicts, unjudged, durationMs, costUsd, unknownCosts } = group;
  const cost = [costUsd && formatCost(costUsd.median), unknownCosts > 0 && `${unknownCosts} unknown`];
  return [
    [handler, digest && codeText(group), models && (models.join(' + ') || 'no model')].filter(Boolean).join(' '),
    `${ended.completed}/${ended.completed + ended.failed + ended.cancelled}`,
    ...[verdicts.positive, verdicts.corrected, verdicts.negative, verdicts.inconclusive, unjudged].map(String),
    durationMs ? `${(durationMs.median / 1000).toFixed(1)} s` : '-',
    cost.filter(Boolean).join(', '),
    group.coverage.status,
  ];
}

export function comparisonReply(program: string, by: Grouping, comparison: Comparison): Reply {
  const { type, types, coverage, groups } = comparison;
  const verdicts = ['POSITIVE', 'CORRECTED', 'NEGATIVE', 'INCONCLUSIVE', 'UNJUDGED'];
  const header = [by.toUpperCase(), 'COMPLETED', ...verdicts, 'MEDIAN TIME', 'MEDIAN COST', 'COVERAGE'];
  const nothing = by === 'step' ? `No step of "${program}" has an outcome.` : `No run of "${program}" has ended.`;
  const counts = `${coverage.concluded} of ${coverage.eligible} completed in the window have a conclusive verdict.`;
  const lines = [
    groups.length > 0 ? table([header, ...groups.map(groupRow)]) : nothing,
    `Coverage of "${type}" is ${coverage.status}. ${coverage.error ?? counts}`,
  ];
  return {
    json: { program, by, type, types, coverage: coverageJson(coverage), groups: groups.map(groupJson) },
    text: revealed(lines.join('\n\n')),
  };
}
