import { didYouMean } from '../../suggest';
import { error, type Path, type Problem, repeats, warning } from '../declarative/problems';
import { reportProblems } from '../declarative/report';
import { type Limits, OUTCOMES, type ProcessDefinitionInputV1, type Stage } from './definition';
import { byId, dependenciesFirst, isOrdinary, undoes } from './stages';

type Process = ProcessDefinitionInputV1 & { limits: Limits };
type Stages = ReadonlyMap<string, Stage>;

/** What is wrong with a process whose every key has the right shape. */
export function ruleProblems({ stages, limits, cancellationTriggers = [] }: Process): Problem[] {
  const tooMany = overLimit(['stages'], stages.length, 'maximumStages', limits);
  if (tooMany.length > 0) return tooMany;
  const known = byId(stages);
  const triggerKeys = cancellationTriggers.map((trigger) =>
    JSON.stringify([trigger.signalType, trigger.correlationKey]),
  );
  return [
    ...repeats(stages, (stage) => stage.stageId).map(([index, { stageId }]) =>
      error(['stages', index, 'stageId'], 'repeated-id', `Another stage already has the id "${stageId}". Rename one.`),
    ),
    ...stages.flatMap((stage, index) => [
      ...dependencyProblems(stage, ['stages', index], known),
      ...compensationProblems(stage, ['stages', index], known),
      ...limitProblems(stage, ['stages', index], stages, limits),
      ...reportProblems(stage.metadata, ['stages', index, 'metadata']),
    ]),
    ...cycleProblems(stages),
    ...repeats(triggerKeys, String).map(([index]) =>
      error(
        ['cancellationTriggers', index],
        'repeated-trigger',
        'Another trigger has this signal and key. Remove one.',
      ),
    ),
  ];
}

function overLimit(path: Path, actual: number | undefined, limit: keyof Limits, limits: Limits): Problem[] {
  const message = `${actual} is above ${limit}, which is ${limits[limit]}. Reduce it.`;
  return actual !== undefined && actual > limits[limit] ? [error(path, 'over-limit', message)] : [];
}

function limitProblems(stage: Stage, path: Path, stages: Stage[], limits: Limits): Problem[] {
  const over = (key: string, actual: number | undefined, limit: keyof Limits): Problem[] =>
    overLimit([...path, key], actual, limit, limits);
  const dependents = stages.filter(({ dependsOn }) => dependsOn.some(({ stageId }) => stageId === stage.stageId));
  const ignored = stage.timeoutMs !== undefined && (stage.kind === 'wait' || stage.kind === 'gate');
  const advice = `A ${stage.kind} ignores timeoutMs. Use ${stage.kind === 'wait' ? 'durationMs' : 'expiresInMs'}.`;
  return [
    ...over('dependsOn', stage.dependsOn.length, 'maximumDependenciesPerStage'),
    ...over('stageId', dependents.length, 'maximumDependentsPerStage'),
    ...over('timeoutMs', stage.timeoutMs, 'maximumRunDurationMs'),
    ...(stage.kind === 'task' ? over('retryPolicy', stage.retryPolicy?.maximumAttempts, 'maximumAttemptsPerTask') : []),
    ...(stage.kind === 'wait' ? over('durationMs', stage.durationMs, 'maximumRunDurationMs') : []),
    ...(stage.kind === 'gate' ? over('expiresInMs', stage.expiresInMs, 'maximumGateDurationMs') : []),
    ...(ignored ? [warning([...path, 'timeoutMs'], 'ignored-timeout', advice)] : []),
  ];
}

function unknownStage(path: Path, id: string, known: Stages): Problem {
  const advice = didYouMean(id, known.keys()) ?? 'Add it, or correct the id.';
  return error(path, 'unknown-stage', `No stage has the id "${id}". ${advice}`);
}

function dependencyProblems({ dependsOn }: Stage, base: Path, known: Stages): Problem[] {
  const repeated = repeats(dependsOn, ({ stageId }) => stageId).map(([index, { stageId }]) =>
    error([...base, 'dependsOn', index], 'repeated-dependency', `"${stageId}" is named twice. Merge the outcomes.`),
  );
  const mismatched = dependsOn.flatMap(({ stageId, outcomes }, index) => {
    const path = [...base, 'dependsOn', index];
    const source = known.get(stageId);
    if (!source) return [unknownStage([...path, 'stageId'], stageId, known)];
    const problems = outcomeProblems(outcomes, [...path, 'outcomes'], source);
    const message = `"${stageId}" is a compensation, so this never matches. Depend on an ordinary stage.`;
    return isOrdinary(source) ? problems : [...problems, warning(path, 'unreachable', message)];
  });
  return [...repeated, ...mismatched];
}

function outcomeProblems(outcomes: string[], path: Path, { stageId, kind }: Stage): Problem[] {
  const possible: readonly string[] = OUTCOMES[kind];
  const impossible = outcomes.flatMap((outcome, index) => {
    const message = `The ${kind} "${stageId}" never ends ${outcome}. Use one of ${possible.join(', ')}.`;
    return possible.includes(outcome) ? [] : [error([...path, index], 'invalid-outcome', message)];
  });
  const repeated = repeats(outcomes, String).map(([index, outcome]) =>
    error([...path, index], 'repeated-outcome', `${outcome} is listed twice. Remove one.`),
  );
  return [...impossible, ...repeated];
}

/** A compensation needs an ordinary task to undo, so these rules also ensure that there is an ordinary stage. */
function compensationProblems(stage: Stage, base: Path, known: Stages): Problem[] {
  const targetId = undoes(stage);
  if (targetId === undefined) return [];
  const path = [...base, 'compensationForStageId'];
  const target = known.get(targetId);
  if (!target) return [unknownStage(path, targetId, known)];
  if (target.kind !== 'task' || !isOrdinary(target))
    return [error(path, 'invalid-compensation', `"${targetId}" is not an ordinary task. Name the task to undo.`)];
  if (stage.dependsOn.length > 0)
    return [error([...base, 'dependsOn'], 'invalid-compensation', 'A compensation has no dependencies. Make this [].')];
  const used = [...known.values()].findLast((other) => undoes(other) === targetId);
  const message = `Only the last compensation for "${targetId}" runs, so this never does. Remove one.`;
  return used === stage ? [] : [warning(path, 'unreachable', message)];
}

function cycleProblems(stages: Stage[]): Problem[] {
  const problems: Problem[] = [];
  dependenciesFirst(stages, (ids) => {
    const index = stages.findIndex(({ stageId }) => stageId === ids[0]);
    const message = `These stages wait for each other: ${ids.join(' → ')}. Remove one dependency.`;
    problems.push(error(['stages', index, 'dependsOn'], 'cycle', message));
  });
  return problems;
}
