import { type Json, valueAt } from '../../json';
import { toolDeclaration } from '../../tools/declarations';
import { type Document, diagnose, error, type Problem, readDocument, warning } from '../declarative/problems';
import { shapeProblems } from '../declarative/shape';
import type { Diagnostic, ProgramSource } from '../format';
import { type Stage, type StageOf, type TaskDefinition, taskShape } from './definition';
import type { Handler } from './describe';
import { digestOf } from './digest';
import { parseJsonFile } from './json';
import { isTaskFile } from './names';

/** Finds what performs each task: its `*.task.json`, or else the catalog program that its id names. */
export function resolveTasks(
  source: ProgramSource,
  stages: Stage[],
): { handlers: Handler[]; problems: Problem[]; diagnostics: Diagnostic[] } {
  const documents = [...source.files]
    .filter(([file]) => isTaskFile(file))
    .map(([file, bytes]) => readDocument(file, bytes, parseJsonFile));
  const field = ({ value = null }: Document, key: string): Json | undefined => valueAt(value, `/${key}`);
  // A file that cannot be read might define any task, and must not let a catalog program stand in unnoticed.
  const relevant = new Set(documents.filter((document) => typeof field(document, 'taskDefinitionId') !== 'string'));
  const handlers: Handler[] = [];
  const problems: Problem[] = [];

  for (const [index, stage] of stages.entries()) {
    if (stage.kind !== 'task') continue;
    const { taskDefinitionId: id, taskDefinitionVersion: version } = stage;
    const named = documents.filter((document) => field(document, 'taskDefinitionId') === id);
    const matching = named.filter((document) => String(field(document, 'version')) === version);
    for (const document of matching) relevant.add(document);
    handlers.push(handlerOf(stage, matching[0] && field(matching[0], 'handlerKey')));

    const path = ['stages', index, 'taskDefinitionVersion'];
    if (matching.length > 1)
      problems.push(error(path, 'repeated-task', `Two task files define version ${version} of "${id}". Remove one.`));
    if (named.length > 0 && matching.length === 0)
      problems.push(error(path, 'unknown-task-version', `No task file of "${id}" has version ${version}. Add one.`));
  }
  const diagnostics = [...relevant].flatMap((document) =>
    diagnose(document, document.value === undefined ? [] : taskProblems(document.value)),
  );
  return { handlers, problems, diagnostics };
}

function handlerOf({ stageId, taskDefinitionId }: StageOf<'task'>, handlerKey: Json | undefined): Handler {
  if (typeof handlerKey !== 'string') return { stageId, kind: 'program', name: taskDefinitionId.replace(/^task:/, '') };
  const name = handlerKey.slice(handlerKey.indexOf(':') + 1);
  return { stageId, kind: handlerKey.startsWith('tool:') ? 'tool' : 'program', name };
}

function taskProblems(value: Json): Problem[] {
  const problems = shapeProblems(taskShape, value);
  if (problems.length > 0) return problems;
  const { definitionDigest, ...task } = value as TaskDefinition;
  if ((task.effectClass === 'protected_external') !== (task.actionBinding !== undefined)) {
    const message = 'A protected_external task needs an actionBinding, and an internal one has none. Change either.';
    problems.push(error(['effectClass'], 'invalid-binding', message));
  }
  const actual = digestOf('task-definition', { ...task, schemaVersion: 1 });
  if (definitionDigest !== undefined && definitionDigest !== actual)
    problems.push(
      error(['definitionDigest'], 'digest-mismatch', `The task's digest is ${actual}. Update or remove this.`),
    );
  const tool = /^tool:(.*)/.exec(task.handlerKey)?.[1];
  if (tool !== undefined && !toolDeclaration(tool))
    problems.push(warning(['handlerKey'], 'unknown-tool', `There is no tool named "${tool}". Correct the name.`));
  return problems;
}
