import type { Stage } from './definition';

/** The id of the task that this stage undoes. */
export const undoes = (stage: Stage): string | undefined =>
  stage.kind === 'task' ? stage.compensationForStageId : undefined;

export const isOrdinary = (stage: Stage): boolean => undoes(stage) === undefined;

export const byId = (stages: Stage[]): Map<string, Stage> => new Map(stages.map((stage) => [stage.stageId, stage]));

/** A depth-first walk over the stage array, dependencies first. `onCycle` gets the ids round each cycle it meets. */
export function dependenciesFirst(stages: Stage[], onCycle?: (ids: string[]) => void): Stage[] {
  const known = byId(stages);
  const done = new Set<Stage>();

  function visit(stage: Stage | undefined, trail: string[]): void {
    if (!stage || done.has(stage)) return;
    const extended = [...trail, stage.stageId];
    if (trail.includes(stage.stageId)) {
      onCycle?.(extended.slice(trail.indexOf(stage.stageId)));
      return;
    }
    for (const { stageId } of stage.dependsOn) visit(known.get(stageId), extended);
    done.add(stage);
  }

  for (const stage of stages) visit(stage, []);
  return [...done];
}

/** The stages whose results this one receives. */
export function sourcesOf(stage: Stage): string[] {
  const target = undoes(stage);
  return target === undefined ? stage.dependsOn.map(({ stageId }) => stageId) : [target];
}
