import type { Journaled, ModelReply, ModelRequest, ToolOffer } from '#shared/agents/index';
import { Failure } from '#shared/failure';
import type { Json, JsonObject } from '#shared/json';
import type { Place, RunContext } from '#shared/run-context';

type Options = {
  /** The most bytes of JSON that a request may have. Four make a token. */
  bytes?: number;
  /** What its refusals say. */
  tells?: 'both' | 'context' | 'nothing';
  reply(request: ModelRequest, place: Place): ModelReply | string;
  summary?: (request: ModelRequest) => string;
  tools?: ToolOffer[];
  result?: (args: JsonObject, tool: string) => Json;
};

export const offer = (name: string, description = ''): ToolOffer => ({ name, description, parameters: {} });

export const calls = (name: string, ...each: JsonObject[]): ModelReply => ({
  text: '',
  toolCalls: each.map((args) => ({ name, arguments: args })),
});

/** A run context whose model has a context window. `steps` is its timeline. */
export function smallModel({ bytes = Infinity, tells = 'both', tools = [offer('read')], ...options }: Options) {
  const steps: {
    key: string;
    label?: string;
    tool?: string;
    request?: ModelRequest;
    refused?: boolean;
    value?: Json;
  }[] = [];
  const record = (step: (typeof steps)[number]) => {
    if (steps.some(({ key }) => key === step.key)) throw new Error(`Two calls have the key ${step.key}.`);
    steps.push(step);
  };
  const context: Journaled & Pick<RunContext, 'now'> = {
    now: async () => 0,
    async note({ key, label }, value) {
      record({ key, label, value });
      return value;
    },
    async effect(place, { tool, args }) {
      const { key, label } = place;
      if (tool !== 'model_request') {
        record({ key, label, tool });
        return tool === 'describe_tools' ? tools : (options.result?.(args, tool) ?? 'Done');
      }
      const request = args as ModelRequest;
      const size = Buffer.byteLength(JSON.stringify(request));
      record({ key, label, request, refused: size > bytes });
      if (size > bytes) {
        const [contextTokens, requestTokens] = [bytes / 4, size / 4];
        const data = { both: { contextTokens, requestTokens }, context: { contextTokens }, nothing: {} }[tells];
        throw new Failure('model_context', 'The request is too long.', { data: data as Json });
      }
      const isSummary = key.includes('/summary/');
      const reply = isSummary ? (options.summary?.(request) ?? 'The notes.') : options.reply(request, place);
      return typeof reply === 'string' ? { text: reply } : reply;
    },
  };
  return {
    context: context as RunContext,
    steps,
    labels: () => steps.map(({ label }) => label),
    refusals: () => steps.filter(({ refused }) => refused).length,
    /** The requests that it answered, apart from those for a summary. */
    answered: () =>
      steps.flatMap(({ key, request, refused }) => (refused || key.includes('/summary/') ? [] : (request ?? []))),
  };
}
