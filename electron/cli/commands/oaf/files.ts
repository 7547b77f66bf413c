import { basename } from 'node:path';
import { type Analysis, readWorkflow } from '#shared/formats/oaf/analyze';
import type { Workflow } from '#shared/formats/oaf/syntax/tree';
import type { JsonObject } from '#shared/json';
import { LIMITS } from '#shared/limits';
import type { Installation } from '../../../base/installation';
import { readLangGraphRuntime } from '../../../python/langgraph-runtime';
import { readJson, readUpTo } from '../../input-file';

export async function readSource(path: string): Promise<Analysis> {
  return readWorkflow(basename(path), await readUpTo(path, LIMITS.sourceBytes));
}

export async function readInput(
  workflow: Workflow,
  path: string | undefined,
  options?: { partial: boolean },
): Promise<JsonObject> {
  const input = path === undefined ? {} : ((await readJson(path)) as JsonObject);
  const { checkInput } = await import('#shared/formats/oaf/run/state');
  checkInput(workflow, input, options);
  return input;
}

export async function exportScript(
  { resources }: Installation,
  workflow: Workflow,
  input: JsonObject,
): Promise<string> {
  const { toLangGraph } = await import('#shared/formats/oaf/export/langgraph');
  return toLangGraph(workflow, readLangGraphRuntime(resources), input);
}
