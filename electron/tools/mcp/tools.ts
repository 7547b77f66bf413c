import { z } from 'zod';
import type { McpServer } from '#shared/contract/tools';
import { Failure } from '#shared/failure';
import { asText, type Json, type JsonObject, stringifyJson } from '#shared/json';
import { MCP_PREFIX } from '#shared/tools/declarations';
import { defineTool, type Plan, type ToolContext } from '../builtin';
import { findProgram } from '../commands/executables';
import { capture } from '../commands/output';
import { requireDestination } from '../web/addresses';
import type { ListedTool } from './client';

/** Model providers accept only these characters in a tool's name. */
const portable = (tool: string): string => tool.replace(/[^\w-]/g, '_');

/** A server's name has no underscore, so the first pair ends it. */
export function splitMcpName(name: string): { server: string; tool: string } {
  const [server = '', ...rest] = name.slice(MCP_PREFIX.length).split('__');
  return { server, tool: rest.join('__') };
}

function permitted(name: string, context: ToolContext): McpServer {
  const server = context.mcp.servers.named(name);
  if (server.transport === 'http') requireDestination(context.profile, new URL(server.url));
  else if (context.profile) findProgram(server.command, context);
  return server;
}

function pick(tools: ListedTool[], { server, tool }: { server: string; tool: string }): ListedTool {
  const found = tools.find(({ name }) => name === tool) ?? tools.find(({ name }) => portable(name) === tool);
  if (found) return found;
  const known = tools.map(({ name }) => name).join(', ');
  throw new Failure('unknown_tool', `The MCP server ${server} has no tool named "${tool}". It has: ${known}.`);
}

/** A connection is shared between calls, so a call that is stopped only stops waiting for it. */
function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(new Failure('cancelled', 'The call was stopped before it was sent.'));
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}

/** The tool has done its work by now, so a long result must not turn into a failure that invites a retry. */
function cutToFit(value: Json, maxBytes: number): Json {
  const bytes = Buffer.from(asText(value));
  if (bytes.length <= maxBytes) return value;
  const kept = capture(maxBytes / 2);
  kept.add(bytes);
  return kept.text();
}

export function planMcpCall(target: { server: string; tool: string }, args: JsonObject, context: ToolContext): Plan {
  const server = permitted(target.server, context);
  return {
    need: { resource: `${target.tool} on the MCP server ${server.name}` },
    preview: async () => ({
      title: `Call ${target.tool} on ${server.name}`,
      kind: 'text',
      text: stringifyJson(args, 2),
    }),
    async run(signal) {
      const { client, tools } = await unlessAborted(context.mcp.reach(server), signal);
      const value = await client.call(pick(tools, target).name, args, signal);
      return { value: cutToFit(value, context.maxBytes), binding: { server: server.name } };
    },
  };
}

export const mcpCall = defineTool(
  'Call a tool on a configured MCP server.',
  { server: z.string(), tool: z.string(), arguments: z.record(z.string(), z.unknown()).default({}) },
  ({ arguments: args, ...target }, context) => planMcpCall(target, args as JsonObject, context),
);

async function toolsOf(server: string, context: ToolContext): Promise<ListedTool[]> {
  return (await context.mcp.reach(permitted(server, context))).tools;
}

export async function describeMcpTool(name: string, context: ToolContext): Promise<ListedTool> {
  const target = splitMcpName(name);
  return { ...pick(await toolsOf(target.server, context), target), name };
}

/** A server that is down or outside the profile offers nothing, so that it cannot stop every agent. */
export async function describeMcpTools(context: ToolContext): Promise<ListedTool[]> {
  const lists = context.mcp.servers.all().map(async ({ name: server }) => {
    const tools = await toolsOf(server, context).catch(() => []);
    return tools.map((tool) => ({ ...tool, name: `${MCP_PREFIX}${server}__${portable(tool.name)}` }));
  });
  return (await Promise.all(lists)).flat();
}
