import type { ModelRequest } from '#shared/agents/index';
import { scriptedContext } from '#shared/formats/scripted/context';
import type { Json } from '#shared/json';
import type { EffectRequest } from '#shared/run-context';

export const PLACE = { key: 'step', node: 'step' };

export const CANCELLED = { error: 'The run was cancelled.', code: 'cancelled' };

/** A context whose calls at `PLACE`, to models and tools alike, take these replies in order. */
export function scriptedModel(...replies: Json[]) {
  const context = scriptedContext({ [PLACE.node]: replies });
  const effects = () =>
    context.calls.flatMap(({ kind, request }) => (kind === 'effect' ? (request as EffectRequest) : []));
  return {
    ...context,
    effects,
    requests: () => effects().flatMap(({ tool, args }) => (tool === 'model_request' ? (args as ModelRequest) : [])),
  };
}
