import { homedir } from 'node:os';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import type { McpServer, McpTool } from '#shared/contract/tools';
import { Failure, messageOf } from '#shared/failure';
import type { Json, JsonObject } from '#shared/json';
import { disguise, reveal } from '../../base/exact-numbers';
import type { Foundation } from '../../foundation';
import { capture } from '../commands/output';
import { maskOf } from '../secrets/mask';
import { httpTransport, stdioTransport } from './exact-transports';
import { credentialsOf, type Secrets } from './servers';

const ANSWER_MS = 60_000;
const CALL_MS = 600_000;
const MAX_TOOL_PAGES = 100;

export type ListedTool = McpTool & { parameters: JsonObject };

/** A client that is connected to one server. */
export interface McpClient {
  tools(): Promise<ListedTool[]>;
  call(tool: string, args: JsonObject, signal: AbortSignal): Promise<Json>;
  close(): Promise<void>;
}

/** The server looked at the request and turned it down, so nothing was done. */
const REFUSALS: number[] = [ErrorCode.InvalidRequest, ErrorCode.MethodNotFound, ErrorCode.InvalidParams];

function textOf({ content }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource_link') return part.uri;
    return part.type === 'resource' && 'text' in part.resource ? part.resource.text : `[${part.type} content left out]`;
  });
  return parts.join('\n');
}

export async function connectClient(
  server: McpServer,
  secrets: Secrets,
  { env: { PATH = '' }, http }: Pick<Foundation, 'env' | 'http'>,
): Promise<McpClient> {
  const client = new Client({ name: 'repertoire', version: '1' });
  const log = capture(4096);
  // The secrets of a server that is being added are not yet among the known ones.
  const mask = maskOf(credentialsOf(server, secrets)).redact;
  const given = { ...server.variables, ...secrets };

  function unavailable(error: unknown, hint = ''): Failure {
    const message = `The MCP server ${server.name} is not available: ${messageOf(error)}${hint}`;
    return new Failure('mcp_unavailable', mask(message), { trace: mask(log.text()) || undefined });
  }

  try {
    if (server.transport === 'http') {
      // A redirect would carry the secret headers to another host.
      const requestInit = { headers: given, redirect: 'error' } as const;
      await client.connect(httpTransport(new URL(server.url), requestInit, http), {
        timeout: ANSWER_MS,
      });
    } else {
      const env = { PATH, ...given };
      const { command, args } = server;
      const transport = stdioTransport({ command, args, env, cwd: homedir(), stderr: 'pipe' });
      transport.stderr?.on('data', log.add);
      await client.connect(transport, { timeout: ANSWER_MS });
    }
  } catch (error) {
    await client.close();
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw unavailable(error, isMissing ? `. The PATH searched: ${PATH}` : '');
  }

  return {
    close: () => client.close(),
    async tools() {
      const listed: ListedTool[] = [];
      let cursor: string | undefined;
      for (let pages = 0; pages < MAX_TOOL_PAGES; pages++) {
        // Sent raw: `listTools` compiles each output schema, and would refuse a disguised number as a bound.
        const request = { method: 'tools/list', params: { cursor } } as const;
        const page = await client.request(request, ListToolsResultSchema, { timeout: ANSWER_MS }).catch((error) => {
          throw unavailable(error);
        });
        for (const { name, description = '', inputSchema } of page.tools) {
          listed.push({ name, description, parameters: reveal(inputSchema) as JsonObject });
        }
        cursor = page.nextCursor;
        if (!cursor) return listed;
      }
      throw unavailable(`Its list of tools goes on past ${MAX_TOOL_PAGES} pages.`);
    },
    async call(name, args, signal) {
      const about = `${name} on the MCP server ${server.name}`;
      // Sent raw: the SDK reports an ill-formed result with the code of a refusal, although the tool has run.
      const request = { method: 'tools/call', params: { name, arguments: disguise(args) } } as const;
      const result = await client
        .request(request, CallToolResultSchema, { signal, timeout: CALL_MS })
        .catch((error) => {
          const wasRefused = error instanceof McpError && REFUSALS.includes(error.code);
          throw new Failure(
            wasRefused ? 'mcp_failed' : 'unknown_outcome',
            mask(`${about} failed: ${messageOf(error)}`),
          );
        });
      if (result.isError) throw new Failure('mcp_failed', mask(`${about} failed: ${textOf(result)}`));
      return result.structuredContent ? reveal(result.structuredContent) : textOf(result);
    },
  };
}
