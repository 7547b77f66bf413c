import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Failure, messageOf } from '#shared/failure';
import { type Analysis, readWorkflow } from '#shared/formats/oaf/analyze';
import type { Workflow } from '#shared/formats/oaf/syntax/tree';
import { type JsonObject, nestsDeeperThan } from '#shared/json';
import { inMiB, LIMITS } from '#shared/limits';
import { decodeText } from '#shared/text';
import type { Installation } from '../../../installation';

/** Turns whatever `work` throws into a failure that names the file. */
export async function withFile<Result>(verb: string, path: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw new Failure('file', `Cannot ${verb} ${path}. ${messageOf(error)}`);
  }
}

export async function readSource(path: string): Promise<Analysis> {
  return readWorkflow(basename(path), await withFile('read', path, () => readFile(path)));
}

export async function readInput(
  workflow: Workflow,
  path: string | undefined,
  options?: { partial: boolean },
): Promise<JsonObject> {
  const input = path === undefined ? {} : await withFile('read the input', path, () => readJson(path));
  const { checkInput } = await import('#shared/formats/oaf/run/state');
  checkInput(workflow, input, options);
  return input;
}

async function readJson(path: string): Promise<JsonObject> {
  const bytes = await readFile(path);
  if (bytes.length > LIMITS.valueBytes) throw new Error(`It is over the limit of ${inMiB(LIMITS.valueBytes)}.`);
  const value = JSON.parse(decodeText(bytes));
  if (nestsDeeperThan(value, LIMITS.nesting)) throw new Error(`It nests more than ${LIMITS.nesting} levels deep.`);
  return value;
}

export async function exportScript(
  { resources }: Installation,
  workflow: Workflow,
  input: JsonObject,
): Promise<string> {
  const { toLangGraph } = await import('#shared/formats/oaf/export/langgraph');
  return toLangGraph(workflow, await readFile(join(resources, 'langgraph/runtime.py'), 'utf8'), input);
}
