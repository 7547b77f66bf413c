import { z } from 'zod';
import type { RegistryOffer } from '#shared/agents/request';
import type { McpServer } from '#shared/contract/tools';
import { Failure, isFailure, messageOf } from '#shared/failure';
import { type JsonObject, stringifyJson } from '#shared/json';
import { MCP_PREFIX } from '#shared/tools/declarations';
import { unlessAborted } from '../../base/unless-aborted';
import { defineTool, type Plan, type ToolContext } from '../builtin';
import { findProgram } from '../commands/executables';
import type { ToolOutcome } from '../tool';
import { requireDestination } from '../web/addresses';
import type { ListedTool } from './client';
import { findTool, nameOf, shortNameOf, splitMcpName, type Target } from './names';
import { programValue, schemaWarning, viewOf } from './results';

function permitted(name: string, context: ToolContext): McpServer {
  const server = context.mcp.servers.named(name);
  if (server.transport === 'http') requireDestination(context.profile, new URL(server.url));
  else if (context.profile) findProgram(server.command, context);
  return server;
}

function pick(tools: ListedTool[], { server, tool }: Target): ListedTool {
  const found = findTool(tools, { server, tool });
  if (found) return found;
  const known = tools.map(({ name }) => name).join(', ');
  throw new Failure('unknown_tool', `The MCP server ${server} has no tool named "${tool}". It has: ${known}.`);
}

export function planMcpCall(target: Target, args: JsonObject, context: ToolContext): Plan {
  const server = permitted(target.server, context);
  const { mcp, maxBytes } = context;

  async function run(signal: AbortSignal): Promise<ToolOutcome> {
    const { client, tools } = await unlessAborted(mcp.reach(server), signal);
    const tool = pick(tools, target);
    const result = await client.call(tool, args, signal);
    const warning = schemaWarning(result, tool.outputSchema);
    const modelView = viewOf(result, maxBytes, warning);
    if (result.isError) {
      const message = `${tool.name} on the MCP server ${server.name} failed: ${modelView.text}`;
      throw new Failure('mcp_failed', context.secrets().redact(message));
    }
    const binding = { server: server.name, ...(warning && { warning }) };
    return { value: programValue(result, maxBytes), modelView, binding };
  }

  return {
    need: { resource: `${target.tool} on the MCP server ${server.name}` },
    preview: async () => ({
      title: `Call ${target.tool} on ${server.name}`,
      kind: 'text',
      text: stringifyJson(args, 2),
    }),
    run,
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

function offer(name: string, { name: tool, description, parameters }: ListedTool): RegistryOffer {
  const shortName = shortNameOf(name, { ...splitMcpName(name), tool });
  return { name, description, parameters, ...(shortName && { shortName }) };
}

const offersOf = (server: string, tools: ListedTool[]): RegistryOffer[] =>
  tools.map((tool) => offer(nameOf(tools, { server, tool: tool.name }), tool));

/** A name with no tool in it stands for all of its server's. */
export async function describeMcpName(name: string, context: ToolContext): Promise<RegistryOffer[]> {
  const target = splitMcpName(name);
  const tools = await toolsOf(target.server, context);
  return name === MCP_PREFIX + target.server ? offersOf(target.server, tools) : [offer(name, pick(tools, target))];
}

/**
 * A server that is down or outside the profile must not stop every agent, so it is only named in `leftOut`. A sign-in
 * that has lapsed does stop them, since they would otherwise lose its tools with nobody being asked.
 */
export async function describeMcpTools(context: ToolContext): Promise<{ offers: RegistryOffer[]; leftOut: string[] }> {
  const leftOut: string[] = [];
  const lists = context.mcp.servers.all().map(async ({ name: server }) => {
    const tools = await toolsOf(server, context).catch(async (error) => {
      if (isFailure(error, 'sign_in_needed') && (await context.mcp.hasLapsed(server))) throw error;
      leftOut.push(`The tools of ${server} are not offered. ${messageOf(error)}`);
      return [];
    });
    return offersOf(server, tools);
  });
  return { offers: (await Promise.all(lists)).flat(), leftOut };
}
