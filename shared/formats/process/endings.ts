import { isJsonObject, type JsonObject, pointerKeys } from '../../json';
import { reportPointers } from '../declarative/report';
import type { Outcome, Stage } from './definition';
import type { Ending } from './perform';
import { byId, dependenciesFirst, isOrdinary, sourcesOf, undoes } from './stages';

/** The stages that have ended, by id. */
export type Endings = ReadonlyMap<string, Ending>;

export function readiness({ dependsOn, dependencyMode }: Stage, endings: Endings): 'ready' | 'blocked' | 'skipped' {
  const matches = dependsOn.map(({ stageId, outcomes }) => {
    const ending = endings.get(stageId);
    return ending && outcomes.includes(ending.outcome);
  });
  if (dependencyMode === 'any' && matches.length > 0) {
    if (matches.includes(true)) return 'ready';
    return matches.includes(undefined) ? 'blocked' : 'skipped';
  }
  if (matches.includes(false)) return 'skipped';
  return matches.includes(undefined) ? 'blocked' : 'ready';
}

/** A stage that failed has its error as its result. */
export function resultsOf(ids: string[], endings: Endings): JsonObject {
  return Object.fromEntries(
    ids.flatMap((id) => {
      const { error, result = error && { error: { code: error.code, message: error.message } } } =
        endings.get(id) ?? {};
      return result === undefined ? [] : [[id, result]];
    }),
  );
}

export const resultsFor = (stage: Stage, endings: Endings): JsonObject => resultsOf(sourcesOf(stage), endings);

/** Of a result that has a report, a person decides on the members that hold it. */
export function shownAtGate(gate: Stage, stages: Stage[], endings: Endings): JsonObject {
  const known = byId(stages);
  const shown = Object.entries(resultsFor(gate, endings)).map(([id, result]) => {
    const names = reportPointers(known.get(id)?.metadata).map((pointer) => pointerKeys(pointer)[0]);
    const members = isJsonObject(result) ? Object.entries(result).filter(([name]) => names.includes(name)) : [];
    return [id, members.length > 0 ? Object.fromEntries(members) : result];
  });
  return Object.fromEntries(shown);
}

const GOOD: (Outcome | undefined)[] = ['succeeded', 'signal_received', 'approved'];

/** The stages that ended badly with no other stage to take up that outcome. A run completes when there are none. */
export function unhandled(stages: Stage[], endings: Endings): Stage[] {
  const outcomeOf = (id: string): Outcome => endings.get(id)?.outcome ?? 'skipped';
  const ran = stages.filter(({ stageId }) => outcomeOf(stageId) !== 'skipped');
  const matched = ran.flatMap(({ dependsOn }) => dependsOn.filter((on) => on.outcomes.includes(outcomeOf(on.stageId))));
  const handled = new Set(matched.map(({ stageId }) => stageId));
  return ran.filter(({ stageId }) => !handled.has(stageId) && !GOOD.includes(outcomeOf(stageId)));
}

/** What undoes the tasks that succeeded, dependents before their dependencies. */
export function compensations(stages: Stage[], endings: Endings): Stage[] {
  return dependenciesFirst(stages)
    .reverse()
    .filter((stage) => isOrdinary(stage) && endings.get(stage.stageId)?.outcome === 'succeeded')
    .flatMap(({ stageId }) => stages.findLast((stage) => undoes(stage) === stageId) ?? []);
}
