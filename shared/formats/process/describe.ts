import { orderAbilities } from '../../abilities';
import type { JsonSchema } from '../../json';
import { toolDeclaration } from '../../tools/declarations';
import { callText, namedByCalls, type WrittenCall } from '../declarative/tool-calls';
import { type Description, type Graph, UNDOING_EDGE } from '../format';
import type { ProcessDefinitionV1, Stage } from './definition';
import { publicName } from './names';
import { undoes } from './stages';

/** What performs a task stage. */
export type Handler = { stageId: string; kind: 'program' | 'tool'; name: string };

export type ProcessProgram = { process: ProcessDefinitionV1; handlers: Handler[]; hasTests: boolean };

/** The format declares no input, so without a schema the form offers what every kind of program can take. */
const TASK_FORM: JsonSchema = {
  type: 'object',
  properties: { task: { type: 'string', title: 'Task', 'x-multiline': true } },
};

export function describe({ process, handlers, hasTests }: ProcessProgram): Description {
  const { processId, version, name, stages } = process;
  const schemas = stages.map((stage) => stage.metadata?.inputSchema as JsonSchema | undefined);
  const inputSchema = schemas.find((schema) => schema !== undefined);
  const named = (kind: Handler['kind']): string[] =>
    handlers.filter((handler) => handler.kind === kind).map((handler) => handler.name);
  const listeners = [
    ...stages.filter((stage) => stage.kind === 'await_signal'),
    ...(process.cancellationTriggers ?? []),
  ];
  const signals = listeners.map(({ signalType, correlationKey }) => ({ type: signalType, correlationKey }));
  return {
    name: publicName(processId),
    version,
    summary: name,
    tags: [],
    ...(inputSchema === undefined ? { inputSchema: true, formSchema: TASK_FORM } : { inputSchema }),
    abilities: orderAbilities([
      ...named('tool').map((tool) => toolDeclaration(tool)?.ability),
      ...stages.map(({ metadata }) => (metadata?.network === true ? 'network' : null)),
    ]),
    dependencies: [...new Set(named('program'))],
    ...namedByCalls(stages.flatMap((stage) => toolCallOf(stage, handlers) ?? [])),
    ...(signals.length > 0 && { signals }),
    graph: {
      nodes: stages.map((stage) => ({
        id: stage.stageId,
        label: stage.name,
        kind: stage.kind,
        detail: detailOf(stage, handlers),
      })),
      edges: stages.flatMap(edgesTo),
    },
    hasTests,
  };
}

export const handlerOf = (stage: Stage, handlers: Handler[]): Handler | undefined =>
  handlers.find(({ stageId }) => stageId === stage.stageId);

export function toolCallOf(stage: Stage, handlers: Handler[]): WrittenCall | undefined {
  const handler = handlerOf(stage, handlers);
  return handler?.kind === 'tool' ? { tool: handler.name, template: stage.metadata?.arguments } : undefined;
}

function detailOf(stage: Stage, handlers: Handler[]): string | undefined {
  switch (stage.kind) {
    case 'task': {
      const call = toolCallOf(stage, handlers);
      return call ? callText(call) : handlerOf(stage, handlers)?.name;
    }
    case 'wait':
      return durationText(stage.durationMs);
    case 'await_signal':
      return stage.signalType;
    case 'gate':
      return stage.expiresInMs === undefined ? stage.gateType : `expires after ${durationText(stage.expiresInMs)}`;
  }
}

function edgesTo(stage: Stage): Graph['edges'] {
  const to = stage.stageId;
  const target = undoes(stage);
  if (target !== undefined) return [{ from: target, to, label: UNDOING_EDGE }];
  return stage.dependsOn.map(({ stageId, outcomes }) => {
    const label = outcomes.join(' or ').replaceAll('_', ' ');
    return label === 'succeeded' ? { from: stageId, to } : { from: stageId, to, label };
  });
}

const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1_000 };

/** In the largest unit that is exact. */
export function durationText(ms: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, length]) => ms % length === 0) ?? ['millisecond', 1];
  return `${ms / size} ${unit}${ms === size ? '' : 's'}`;
}
