import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const text = (value) => ({ content: [{ type: 'text', text: value }] });

export function notesServer() {
  const server = new McpServer({ name: 'notes', version: '1' });
  server.registerTool('notes.add', { description: 'Add a note.', inputSchema: { title: z.string() } }, ({ title }) =>
    text(`Added ${title}`),
  );
  server.registerTool('refuse', {}, () => ({ ...text('The notebook is full.'), isError: true }));
  return server;
}

if (process.argv.includes('--stdio')) {
  const server = notesServer();
  server.registerTool('whoami', {}, () => text(`${process.env.NOTES_TOKEN} ${process.env.OPENAI_API_KEY}`));
  server.registerTool('crash', {}, () => process.exit(1));
  await server.connect(new StdioServerTransport());
}
