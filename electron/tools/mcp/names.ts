import { MCP_PREFIX } from '#shared/tools/declarations';
import { sha256 } from '../../base/digest';

/** OpenAI takes no longer name, and refuses the whole request for one. */
const LONGEST = 64;
const HASH = 8;

export type Target = { server: string; tool: string };

/** Model providers accept only these characters in a tool's name. */
const portable = (tool: string): string => tool.replace(/[^\w-]/g, '_');

/** A server's name has no underscore, so the first pair ends it. */
export function splitMcpName(name: string): Target {
  const [server = '', ...rest] = name.slice(MCP_PREFIX.length).split('__');
  return { server, tool: rest.join('__') };
}

function hashed({ server, tool }: Target): string {
  const room = Math.max(LONGEST - `${MCP_PREFIX}${server}___`.length - HASH, 0);
  return `${portable(tool).slice(0, room)}_${sha256(tool).slice(0, HASH)}`;
}

/** The tool that goes by this name: its own, or one that `nameOf` gave it. */
export function findTool<Tool extends { name: string }>(tools: Tool[], { server, tool }: Target): Tool | undefined {
  return (
    tools.find(({ name }) => name === tool) ??
    tools.find(({ name }) => portable(name) === tool) ??
    tools.find(({ name }) => hashed({ server, tool: name }) === tool)
  );
}

/** The name by which programs and grants know a tool. It leads to that tool alone. */
export function nameOf(tools: { name: string }[], { server, tool }: Target): string {
  const plain = portable(tool);
  const isItsOwn = findTool(tools, { server, tool: plain })?.name === tool;
  return `${MCP_PREFIX}${server}__${isItsOwn ? plain : hashed({ server, tool })}`;
}

/** What a model is told instead, where that name is too long. */
export function shortNameOf(name: string, target: Target): string | undefined {
  return name.length > LONGEST ? `${MCP_PREFIX}${target.server}__${hashed(target)}` : undefined;
}
