import type { Host } from '#host/host';
import type { Json } from '#shared/json';
import { programSource } from './files';

/** A Colossus file around these steps. JSON is YAML, so nothing needs indenting. */
export const colossusFile = (steps: Json[], more = {}) =>
  JSON.stringify({
    apiVersion: 'colossus.dev/v1alpha1',
    kind: 'Workflow',
    metadata: { name: 'sample', version: '1', description: 'A sample' },
    inputs: true,
    outputs: true,
    capabilities: ['echo'],
    maxConcurrency: 4,
    stepBudget: 100,
    steps,
    ...more,
  });

/** Publishes a Colossus file that has no tests. */
export async function register({ authoring, formats }: Pick<Host, 'authoring' | 'formats'>, yaml: string) {
  const draft = { format: formats.get('colossus'), source: programSource('a.yaml', { 'a.yaml': yaml }) };
  for await (const _event of authoring.gate.publish(draft, { register: true }));
}

export const from = (pointer: string) => ({ $from: pointer });

export const step = {
  emit: (id: string, value: Json = id) => ({ id, type: 'emit', value }),
  tool: (id: string, tool = 'echo', args: Json = { text: id }, more = {}) => ({
    id,
    type: 'tool',
    tool,
    arguments: args,
    ...more,
  }),
  approval: (id: string) => ({ id, type: 'approval', prompt: `${id}?` }),
  parallel: (id: string, max_concurrency: number, ...branches: Json[][]) => ({
    id,
    type: 'parallel',
    max_concurrency,
    branches,
  }),
  foreach: (id: string, items: string, ...steps: Json[]) => ({ id, type: 'foreach', items, max_items: 1000, steps }),
  condition: (id: string, expression: string, then: Json[] = [], otherwise: Json[] = []) => ({
    id,
    type: 'condition',
    expression,
    then,
    otherwise,
  }),
};

export const processFile = (stages: Json[], more = {}) =>
  JSON.stringify({ processId: 'process:sample', version: '1', name: 'A sample', stages, ...more });

/** `after` maps the id of each dependency to its outcomes, separated by spaces. */
function anyStage(stageId: string, { after = {}, ...more }: { after?: Record<string, string> }, own: object) {
  const dependsOn = Object.entries(after).map(([id, outcomes]) => ({ stageId: id, outcomes: outcomes.split(' ') }));
  return { schemaVersion: 1, stageId, name: stageId, dependsOn, ...own, ...more };
}

export const stage = {
  task: (id: string, more = {}) =>
    anyStage(id, more, { kind: 'task', taskDefinitionId: 'task:job', taskDefinitionVersion: '1' }),
  wait: (id: string, durationMs: number, more = {}) => anyStage(id, more, { kind: 'wait', durationMs }),
  signal: (id: string, more = {}) => anyStage(id, more, { kind: 'await_signal', signalType: id }),
  gate: (id: string, more = {}) => anyStage(id, more, { kind: 'gate', gateType: 'approval', gateDefinitionId: id }),
};
