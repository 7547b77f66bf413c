import { Failure } from '../../failure';
import { asText, isJsonObject, type Json } from '../../json';
import type { EffectRequest, Place, RunContext } from '../../run-context';

export type ScriptedCall = { kind: keyof RunContext; key: string; node?: string; request: unknown };

export interface ScriptedContext extends RunContext {
  /** Every call so far, in order. */
  calls: ScriptedCall[];
  /** The nodes that still have replies. */
  unused(): string[];
  /** Rejects when the driver can go no further for lack of a reply. */
  stuck: Promise<never>;
}

/**
 * A run context with no effect on the world: a call takes the next reply scripted for its node, and sleeps pass at
 * once. A reply of `{error, code?}` is a failure; to a model, `{text?, toolCalls}` calls tools and any other is its text.
 */
export function scriptedContext(script: Record<string, Json[]>, runId = 'test'): ScriptedContext {
  const replies = new Map(Object.entries(script).map(([node, list]) => [node, [...list]]));
  const calls: ScriptedCall[] = [];
  const unanswered = new Set<Place>();
  const timers = new Set<{ due: number; fire(): void }>();
  let clock = 0;
  let giveUp = (_failure: Failure): void => {};
  const stuck = new Promise<never>((_, reject) => (giveUp = reject));
  stuck.catch(() => {});

  function record(kind: ScriptedCall['kind'], { key, node }: Place, request: unknown): void {
    calls.push({ kind, key, node, request });
  }

  /** Time passes only once the driver has nothing else to do. */
  function whenIdle(): void {
    const [next] = [...timers].sort((a, b) => a.due - b.due);
    if (next) {
      clock = Math.max(clock, next.due);
      next.fire();
    }
    if (next) setTimeout(whenIdle);
    else if (unanswered.size > 0) {
      const nodes = [...unanswered].map((place) => `"${place.node ?? place.key}"`).join(', ');
      giveUp(new Failure('unscripted', `No reply is left for ${nodes}. Add one under replies.`));
    }
  }

  function park(place: Place, timeoutMs?: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): boolean => timers.delete(timer) || unanswered.delete(place);
      const timer = { due: clock + (timeoutMs ?? 0), fire: () => leave() && resolve() };
      if (timers.size + unanswered.size === 0) setTimeout(whenIdle);
      if (timeoutMs === undefined) unanswered.add(place);
      else timers.add(timer);
      const withdraw = (): unknown => leave() && reject(new Failure('withdrawn', 'The call was withdrawn.'));
      place.withdraw?.addEventListener('abort', withdraw);
      if (place.withdraw?.aborted) withdraw();
    });
  }

  async function reply(place: Place, timeoutMs?: number): Promise<Json> {
    const next = replies.get(place.node ?? place.key)?.shift();
    if (next === undefined) {
      await park(place, timeoutMs);
      throw new Failure('timeout', `Nothing came within ${timeoutMs} ms.`);
    }
    if (!isJsonObject(next) || typeof next.error !== 'string') return next;
    throw new Failure(typeof next.code === 'string' ? next.code : 'scripted', next.error);
  }

  async function effect(place: Place, request: EffectRequest): Promise<Json> {
    record('effect', place, request);
    const { tool, args } = request;
    if (tool === 'describe_tools') return (Array.isArray(args.names) ? args.names : []).map(describeTool);
    if (tool === 'echo' && !replies.has(place.node ?? place.key)) return args.text ?? '';
    const value = await reply(place);
    return tool === 'model_request' ? asModelReply(value) : value;
  }

  const never = new AbortController().signal;
  return {
    runId,
    dropped: never,
    cancelled: never,
    calls,
    stuck,
    unused: () => [...replies].filter(([, list]) => list.length > 0).map(([node]) => node),
    effect,
    async ask(place, question) {
      record('ask', place, question);
      const answer = await reply(place, question.timeoutMs);
      return question.kind === 'approval' && typeof answer === 'boolean' ? { approved: answer } : answer;
    },
    async signal(place, filter) {
      record('signal', place, filter);
      const { type, correlationKey, timeoutMs } = filter;
      return { id: place.key, type, correlationKey, payload: await reply(place, timeoutMs) };
    },
    sleep(place, durationMs) {
      record('sleep', place, durationMs);
      return park(place, durationMs);
    },
    async child(place, request) {
      record('child', place, request);
      return { runId: place.key, digest: request.program, output: await reply(place) };
    },
    now: async () => clock,
    async note(place, value) {
      record('note', place, value);
      return value;
    },
  };
}

const describeTool = (name: Json): Json => ({ name, description: '', parameters: { type: 'object' }, ability: null });

function asModelReply(reply: Json): Json {
  if (!isJsonObject(reply) || !Array.isArray(reply.toolCalls)) return { text: asText(reply) };
  const toolCalls = reply.toolCalls.filter(isJsonObject).map((call, index) => ({ id: `call-${index}`, ...call }));
  return { text: reply.text ?? '', toolCalls };
}
