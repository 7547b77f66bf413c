// A plan for a script and for a reader.
import type { ContinuePlan, NewCall, PlannedCall } from '#shared/contract/continuing';
import type { Usage } from '#shared/contract/runs';
import { formatCost } from '#shared/format-cost';
import { refusalWords } from '#shared/reuse/words';
import { revealed } from '#shared/text';

const MOST_LISTED = 20;

const HOLDS = {
  repeats: 'it would repeat',
  failed: 'it may repeat the failed',
  unmatched: 'it may be a new form of',
  approval: 'other code was given the',
};

const calls = (count: number): string => `${count} ${count === 1 ? 'call' : 'calls'}`;

/** Follows "reused". */
export const savingsText = (count: number, saved?: Usage): string =>
  saved?.costUsd ? `${calls(count)}, which had cost ${formatCost(saved.costUsd)}` : calls(count);

function section(title: string, lines: string[]): string | undefined {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  const listed = [...lines.slice(0, MOST_LISTED), ...more].map((line) => `  ${revealed(line)}`);
  return lines.length > 0 ? [title, ...listed].join('\n') : undefined;
}

function newCallLine({ label, refusal, held }: NewCall): string {
  const notes = [
    refusal && `not reused, since ${refusalWords(refusal)}`,
    held && `waits for you, since ${HOLDS[held.reason]} "${held.old.label}"`,
  ].filter(Boolean);
  return notes.length > 0 ? `${label} (${notes.join('; ')})` : label;
}

function sequelOf({ ending, reusableLater }: ContinuePlan): string | undefined {
  if (ending)
    return ending.status === 'failed' ? `It would fail: ${revealed(ending.error.message)}` : 'It would complete.';
  return reusableLater > 0 ? `Up to ${calls(reusableLater)} can be reused after that.` : undefined;
}

export function planText(plan: ContinuePlan): string {
  const { program, addedAbilities, reused, saved } = plan;
  const labelsOf = (list: PlannedCall[]): string[] => list.map(({ label }) => label);
  return [
    `This would run ${revealed(program.path ?? program.name)}, which has ${program.changed ? '' : 'not '}changed.`,
    addedAbilities.length > 0 && `It now also needs: ${addedAbilities.join(', ')}.`,
    section(`It would reuse ${savingsText(reused.length, saved)}:`, labelsOf(reused)) ??
      'Nothing would be reused at first.',
    section('New work begins with:', plan.next.map(newCallLine)),
    sequelOf(plan),
    plan.warning && `Warning: ${revealed(plan.warning)}`,
    section('While these earlier effects are not matched, each new one waits for you:', labelsOf(plan.unmatched)),
  ]
    .filter(Boolean)
    .join('\n');
}

const callJson = ({ kind, tool, label, step }: PlannedCall): object => ({
  kind,
  tool,
  label,
  run_id: step?.runId,
  step: step?.number,
});

/** It has the fields of any run's result, although there is no run. */
export function planJson(plan: ContinuePlan): object {
  const { program, reused, saved, next } = plan;
  const warnings = plan.warning && [plan.warning];
  const forecast = {
    ...{ program: program.name, path: program.path, changed: program.changed, added_abilities: plan.addedAbilities },
    saved_usd: saved ? saved.costUsd : 0,
    next: next.map((call) => ({ ...callJson(call), refusal: call.refusal, held: call.held?.reason })),
    reusable_later: plan.reusableLater,
    unmatched: plan.unmatched.map(callJson),
    ending: plan.ending?.status,
  };
  return { run_id: null, status: 'planned', warnings, files: [], reused: reused.length, forecast };
}
