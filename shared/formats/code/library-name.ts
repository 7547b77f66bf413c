import { MCP_PREFIX } from '../../tools/declarations';
import { HTTP_TOOL } from '../../tools/names';

/** The function by which a TypeScript program uses this tool. An MCP server's tool has none, and keeps its name. */
export function libraryName(tool: string): string {
  if (tool === HTTP_TOOL) return 'fetch';
  return tool.startsWith(MCP_PREFIX) ? tool : tool.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}
