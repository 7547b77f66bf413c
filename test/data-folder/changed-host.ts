import { onTestFinished, vi } from 'vitest';
import type { Host } from '#host/host';
import type { ModelRequest } from '#shared/agents/index';
import type { JsonObject } from '#shared/json';
import type { Place, RunContext } from '#shared/run-context';

export const NEW_WORDS = 'Take care over this.';

/** Changes all that a driver may word: the instructions, each prompt and correction, and the tools' descriptions. */
function reworded({ system = '', messages, tools, ...rest }: ModelRequest): JsonObject {
  return {
    ...rest,
    system: `${NEW_WORDS} ${system}`,
    messages: messages.map((message) =>
      message.role === 'user' && typeof message.content === 'string'
        ? { ...message, content: `${message.content}\n${NEW_WORDS}` }
        : message,
    ),
    ...(tools && { tools: tools.map((tool) => ({ ...tool, description: `${tool.description} ${NEW_WORDS}` })) }),
  };
}

/**
 * Makes the host a later release, in which every driver words each model request differently and notes something
 * before it, and in which the list of tools and a goal's first look at the clock have other keys. The change lies
 * between the drivers and the engine, so it holds whatever the drivers' own words are. Gives what it has moved.
 */
export function changeDrivers({ formats }: Host) {
  const moved = new Set<string>();

  function move(place: Place, what: string): Place {
    moved.add(what);
    return { ...place, key: `${place.key}-moved` };
  }

  const changed = (context: RunContext): RunContext => ({
    ...context,
    now: (place) => context.now(place.key.endsWith('/started') ? move(place, 'clock') : place),
    async effect(place, request) {
      if (request.tool === 'describe_tools') return context.effect(move(place, 'tools'), request);
      if (request.tool !== 'model_request') return context.effect(place, request);
      await context.note({ key: `${place.key}/announced`, label: 'About to ask' }, null);
      return context.effect(place, { ...request, args: reworded(request.args as ModelRequest) });
    },
  });

  for (const format of formats.all) {
    const { drive } = format;
    const spy = vi.spyOn(format, 'drive').mockImplementation((context, ...rest) => drive(changed(context), ...rest));
    onTestFinished(() => spy.mockRestore());
  }
  return moved;
}
