// MCP servers for tests. The awkward one copies the habits of real ones, and first of the reference servers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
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

export const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

const TOOLS_A_PAGE = 4;
const WEATHER = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  type: 'object',
  properties: { degrees: { type: 'number' } },
  required: ['degrees'],
  additionalProperties: false,
};

/** Written without the SDK, which would refuse to send most of this. */
function serveAwkwardly() {
  const send = (message) => process.stdout.write(`${JSON.stringify({ ...message, jsonrpc: '2.0' })}\r\n`);
  const tasks = new Map();
  const tools = {
    // Gives the result that the test asks for.
    give: { run: ({ result }) => result },
    weather: {
      outputSchema: WEATHER,
      run: ({ result }) => result ?? { structuredContent: { [process.env.NOTES_TOKEN]: 1 } },
    },
    env: { run: () => ({ structuredContent: process.env }) },
    large: {
      run({ bytes, log }) {
        if (log) appendFileSync(log, 'ran\n');
        return text('x'.repeat(bytes));
      },
    },
    noisy: {
      run() {
        process.stdout.write('{"level":"info","id":1}\nWorking… ');
        return text('Done');
      },
    },
    learn: {
      run({ name }) {
        tools[name] = { run: () => text(`I am ${name}`) };
        send({ method: 'notifications/tools/list_changed' });
        return text('Learnt');
      },
    },
    research: { execution: { taskSupport: 'required' }, run: () => text('Found') },
    untyped: { inputSchema: {}, run: () => text('Fine') },
    // It no longer ends with its input, and holds this port for as long as it lives.
    linger: {
      async run() {
        const server = createServer().listen(0, '127.0.0.1');
        await once(server, 'listening');
        return { structuredContent: server.address() };
      },
    },
    die: {
      run({ heir }) {
        // As under `npx`, another process may hold the pipes.
        if (heir) spawn(process.execPath, ['-e', 'setInterval(() => console.log(), 100)'], { stdio: 'inherit' });
        console.error(`${'Retrying\n'.repeat(2000)}\u001b[31mFatal: the token ${process.env.NOTES_TOKEN} was revoked`);
        process.stderr.write('', () => process.exit(3));
        return new Promise(() => {});
      },
    },
  };
  const methods = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: { listChanged: true }, tasks: { requests: { tools: { call: {} } } } },
      serverInfo: { name: 'awkward', version: '1' },
    }),
    'tools/list'({ cursor = 0 } = {}) {
      const all = Object.entries(tools).map(([name, tool]) => ({ name, inputSchema: { type: 'object' }, ...tool }));
      const end = Number(cursor) + TOOLS_A_PAGE;
      return { tools: all.slice(Number(cursor), end), nextCursor: end < all.length ? String(end) : null };
    },
    'tools/call'({ name, arguments: args, task }) {
      const { run, execution } = tools[name];
      if (!execution) return run(args);
      if (!task) throw { code: -32601, message: `Tool ${name} requires task augmentation` };
      const [taskId, now] = [`task-${tasks.size}`, new Date().toISOString()];
      tasks.set(taskId, run(args));
      return { task: { taskId, status: 'working', ttl: null, createdAt: now, lastUpdatedAt: now } };
    },
    'tasks/result': ({ taskId }) => tasks.get(taskId),
  };
  console.log('Starting default (STDIO) server...');
  createInterface(process.stdin).on('line', async (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    try {
      send({ result: await methods[method](params), id });
    } catch (error) {
      send({ id, error });
    }
  });
}

if (process.argv.includes('--stdio')) {
  const server = notesServer();
  server.registerTool('whoami', {}, () => text(`${process.env.NOTES_TOKEN} ${process.env.OPENAI_API_KEY}`));
  server.registerTool('crash', {}, () => process.exit(1));
  await server.connect(new StdioServerTransport());
} else if (process.argv.includes('--awkward')) {
  serveAwkwardly();
} else if (process.argv.includes('--broken')) {
  console.log('Usage: notes --folder DIR');
  console.error(`Error: could not sign in with ${process.env.NOTES_TOKEN}`);
  process.exitCode = 2;
}
