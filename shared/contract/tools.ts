import { z } from 'zod';
import { returns } from './procedure';
import { webSearch } from './web-search';

const name = z
  .string()
  .regex(/^[a-z][a-z0-9-]*$/, 'A name has lowercase letters, digits and hyphens, and starts with a letter.');

/** Plain environment variables for a command, or headers for a URL. They are shown, and never masked. */
const variables = z.record(z.string(), z.string()).optional();

export const mcpServer = z.discriminatedUnion('transport', [
  z.object({ name, transport: z.literal('stdio'), command: z.string().min(1), args: z.array(z.string()), variables }),
  z.object({ name, transport: z.literal('http'), url: z.url(), variables }),
]);
export type McpServer = z.infer<typeof mcpServer>;

export type McpTool = { name: string; description: string };

export const tools = {
  ...webSearch,
  servers: returns<McpServer[]>(),
  /**
   * `secrets` are given to the server as its `variables` are, and are never read back. All of them are masked, unless
   * the server has no `variables`: then only those that look like secrets are.
   */
  addServer: returns<McpTool[]>().input(
    z.object({ server: mcpServer, secrets: z.record(z.string(), z.string()).optional() }),
  ),
  removeServer: returns<void>().input(z.object({ name })),
  serverTools: returns<McpTool[]>().input(z.object({ name })),
  /** A program's sandbox profile as YAML, or null when it runs under the default. */
  profile: returns<string | null>().input(z.object({ program: z.string() })),
  setProfile: returns<void>().input(z.object({ program: z.string(), yaml: z.string().nullable() })),
};
