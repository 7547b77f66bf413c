import { Failure, messageOf } from '../failure';
import { asText, isJsonObject, type Json, type JsonObject } from '../json';
import type { Place } from '../run-context';
import { describeIssues, schemaIssues } from '../schema';
import { clip } from './clip';
import type { LlmOptions } from './llm';
import {
  type Effects,
  type ModelReply,
  type ModelRequest,
  requestModel,
  rethrowUnlessRecoverable,
  type ToolCall,
  type ToolOffer,
  type ToolResult,
  within,
} from './request';
import { readOrRepair, schemaReader } from './structured';

const DEFAULT_ROUNDS = 20;
const RESULT_CHARACTERS = 100_000;

/** A tool that a format makes. A `Failure` from it goes back to the model, which may try something else. */
export type AgentTool = ToolOffer & { call(place: Place, args: JsonObject): Promise<Json> };

type ToolOptions = {
  /** Registry names and format-made tools. `'all'`, alone or in the list, is every tool within the run's ceiling. */
  tools?: 'all' | (string | AgentTool)[];
  /** When given, only these names are offered. */
  allow?: string[];
  deny?: string[];
  /** How many requests the model gets. */
  maxRounds?: number;
};

export type AgentOptions = LlmOptions & ToolOptions;

/** Everything that was said: the last request, which holds all before it, and the reply to it. */
export type Conversation = { request: ModelRequest; reply: ModelReply };

/** A tool loop. Gives the final text, or with a schema the validated value, after at most one repair. */
export function agent(context: Effects, place: Place, options: AgentOptions & { schema?: undefined }): Promise<string>;
export function agent(context: Effects, place: Place, options: AgentOptions): Promise<Json>;
export async function agent(context: Effects, place: Place, options: AgentOptions): Promise<Json> {
  const { request, reply } = await converse(context, place, {
    ...options,
    messages: [{ role: 'user', content: options.prompt }],
  });
  if (reply.toolCalls?.length) {
    const rounds = options.maxRounds ?? DEFAULT_ROUNDS;
    throw new Failure('too_many_rounds', `The agent was still calling tools after ${rounds} rounds, its limit.`);
  }
  if (options.schema === undefined) return reply.text;
  return readOrRepair(context, place, { request, reply, read: schemaReader(options.schema) });
}

/** Runs the loop until the model answers or its rounds are spent; then the last reply's calls are left unmade. */
export async function converse(
  context: Effects,
  place: Place,
  options: Omit<ModelRequest, 'tools'> & ToolOptions,
): Promise<Conversation> {
  const tools = await gatherTools(context, place, options);
  const offers = [...tools.values()].map(({ name, description, parameters }) => ({ name, description, parameters }));
  let { messages } = options;
  for (let round = 1; ; round++) {
    const request: ModelRequest = { ...options, messages, tools: offers.length > 0 ? offers : undefined };
    const reply = await requestModel(context, within(place, round), request);
    if (!reply.toolCalls?.length || round >= (options.maxRounds ?? DEFAULT_ROUNDS)) return { request, reply };

    const toolCalls = reply.toolCalls.map((call, index) => ({ ...call, id: call.id ?? `call_${round}_${index + 1}` }));
    const results: ToolResult[] = [];
    // One at a time: a model lists a write before the read that depends on it.
    for (const [index, call] of toolCalls.entries()) {
      const outcome = await callTool(tools, within(place, `${round}/${index + 1}`, call.name), call);
      results.push({ id: call.id, name: call.name, ...outcome });
    }
    const echo = reply.echo === undefined ? {} : { echo: reply.echo };
    messages = [...messages, { role: 'assistant', text: reply.text, toolCalls, ...echo }, { role: 'tool', results }];
  }
}

async function gatherTools(
  context: Effects,
  place: Place,
  { tools = [], allow, deny = [] }: ToolOptions,
): Promise<Map<string, AgentTool>> {
  const wanted = tools === 'all' ? [tools] : tools;
  const names = wanted.filter((tool) => typeof tool === 'string');
  const made = wanted.filter((tool) => typeof tool !== 'string').map(checkingArguments);
  const registered = names.length > 0 ? await registryTools(context, place, names) : [];
  const offered = [...registered, ...made].filter(
    ({ name }) => (allow?.includes(name) ?? true) && !deny.includes(name),
  );
  return new Map(offered.map((tool) => [tool.name, tool]));
}

async function registryTools(context: Effects, place: Place, names: string[]): Promise<AgentTool[]> {
  const args: JsonObject = names.includes('all') ? {} : { names };
  const offers = await context.effect(within(place, 'tools', 'List tools'), { tool: 'describe_tools', args });
  return (offers as ToolOffer[]).map((offer) => ({
    ...offer,
    call: (at, args) => context.effect(at, { tool: offer.name, args }),
  }));
}

/** The registry checks its own tools' arguments; this gives a format's tools the same protection. */
function checkingArguments(tool: AgentTool): AgentTool {
  return {
    ...tool,
    call(place, args) {
      const issues = schemaIssues(tool.parameters, args);
      if (issues.length > 0) throw new Failure('invalid_arguments', describeIssues(issues));
      return tool.call(place, args);
    },
  };
}

async function callTool(
  tools: Map<string, AgentTool>,
  place: Place,
  { name, arguments: args = {} }: ToolCall,
): Promise<Pick<ToolResult, 'text' | 'failed'>> {
  const tool = tools.get(name);
  if (!tool) return { text: `There is no tool named ${name}. Use only the tools offered.`, failed: true };
  if (!isJsonObject(args)) return { text: 'The arguments must be one JSON object.', failed: true };
  try {
    return { text: clip(asText(await tool.call(place, args)), RESULT_CHARACTERS) };
  } catch (error) {
    rethrowUnlessRecoverable(error);
    return { text: clip(messageOf(error), RESULT_CHARACTERS), failed: true };
  }
}
