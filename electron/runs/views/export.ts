import { setImmediate as nextTurn } from 'node:timers/promises';
import { distinctFiles, type FileValue, filesIn } from '#shared/files';
import { type JsonObject, stringifyJson } from '#shared/json';
import { isStored } from '../../files/holds';
import type { Database } from '../../store/database';
import { rootIdOf } from '../core/records';
import { listOutcomes } from '../store/outcomes';
import { childrenOf, readRun } from '../store/runs';
import { outcomeJson } from './outcome-json';
import { showRun, showStep } from './reading';
import { stepJson, summaryJson, waitJson } from './run-json';

/** Text is handed on, and the event loop given a turn, once about this much has come together. */
const CHUNK_CHARACTERS = 256 * 1024;
const STEPS_PER_TURN = 200;

/** A run's export, with the lists that may be long still to be read. `files` is whole once the steps have been. */
type Parts = { head: object; steps: Iterable<object>; files(): FileValue[]; childIds: string[] };

/** Without `indent` the text is one line. `pathOf` says where a file's bytes will be. */
type Layout = { indent?: number; pathOf?(file: FileValue): string };

function partsOf(db: Database, id: string): Parts {
  const run = showRun(db, id);
  const { workdir, input, output, error, artifacts, plan, continues } = run;
  const lists = { waits: run.waits.map(waitJson), outcomes: listOutcomes(db, { runId: id }).map(outcomeJson) };
  const rootId = rootIdOf(readRun(db, id));
  const named = [filesIn(input), run.files];
  function* steps(): Generator<object> {
    for (let number = 1; number <= run.stepCount; number++) {
      const step = showStep(db, id, number);
      named.push(filesIn(step.output));
      yield stepJson(step);
    }
  }
  return {
    head: { ...summaryJson(run), workdir, input, output, error, artifacts, plan, continues, ...lists },
    steps: steps(),
    files: () => distinctFiles(named.flat()).filter((file) => isStored(db, file, rootId)),
    childIds: childrenOf(db, readRun(db, id)).map((child) => child.id),
  };
}

/** The run with every attempt in full, and likewise its children. */
export async function exportRun(db: Database, id: string): Promise<JsonObject> {
  const parts = partsOf(db, id);
  const steps: object[] = [];
  for (const step of parts.steps) if (steps.push(step) % STEPS_PER_TURN === 0) await nextTurn();
  const children: JsonObject[] = [];
  for (const childId of parts.childIds) children.push(await exportRun(db, childId));
  return { ...parts.head, steps, files: parts.files(), children } as JsonObject;
}

/** The JSON text of `exportRun`, with no more than one step in memory at a time. */
export async function* exportText(db: Database, id: string, layout: Layout = {}): AsyncGenerator<string, void> {
  let chunk = '';
  for (const text of runText(db, id, layout, 0)) {
    chunk += text;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = '';
    await nextTurn();
  }
  yield chunk;
}

function* runText(db: Database, id: string, layout: Layout, depth: number): Generator<string> {
  const { indent, pathOf } = layout;
  const line = (level: number): string => (indent ? `\n${' '.repeat(indent * (depth + level))}` : '');
  const json = (value: object, level: number): string => stringifyJson(value, indent).replaceAll('\n', line(level));

  function* list<Item>(
    name: string,
    items: Iterable<Item>,
    textOf: (item: Item) => Iterable<string>,
  ): Generator<string> {
    yield `,${line(1)}"${name}":${indent ? ' ' : ''}[`;
    let separator = '';
    for (const item of items) {
      yield separator + line(2);
      yield* textOf(item);
      separator = ',';
    }
    yield `${separator && line(1)}]`;
  }

  const { head, steps, files, childIds } = partsOf(db, id);
  // Without its closing brace, since the lists are members of the same object.
  yield json(head, 0).slice(0, -1).trimEnd();
  yield* list('steps', steps, (step) => [json(step, 2)]);
  yield* list('files', files(), (file) => [json({ ...file, path: pathOf?.(file) }, 2)]);
  yield* list('children', childIds, (childId) => runText(db, childId, layout, depth + 2));
  yield `${line(0)}}`;
}
