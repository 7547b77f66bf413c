// One 64-bit id goes in at each door and through each format, and must come out with every digit. What crosses a
// process boundary is compared as text, so that the test's own JSON cannot hide a fault.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text as readText } from 'node:stream/consumers';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import { describe, expect, onTestFinished, test } from 'vitest';
import { servePort } from '#host/api/port';
import { runCli, spawnCli } from './cli';
import { tempFolder } from './files';
import { testHost } from './host';
import { startMockProvider } from './mock-provider';
import { colossus, processOf, python, task } from './programs';
import { failsWith, logOf, programPath, requestFor, runOf } from './runs';
import { post, signed, triggerHost } from './triggers';
import { from, register, stage, step } from './workflows';

const ID = 1234567890123456789n;
const NEXT = ID + 1n;

/** The helpers write files with JSON.stringify, so a file's numbers are given as "#123" and unquoted here. */
const unquoted = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(/"#([\de]+)"/g, '$1')]));

const TAKES_ID = { type: 'object', properties: { id: { type: 'integer', maximum: `#${ID}` } } };
const ECHO = unquoted(colossus('echo', [step.emit('got', from('/inputs'))], { inputs: TAKES_ID }));

async function mocked(provider, replies) {
  const mock = await startMockProvider(replies);
  onTestFinished(mock.close);
  return { mock, env: mock.env(provider) };
}

describe('the command line', () => {
  test('--inputs and --input, with and without --json', async () => {
    const [home, path] = [tempFolder(), programPath(ECHO)];
    const cwd = tempFolder({ 'in.json': `{"id": ${ID}}`, 'bad.json': '{"id": 1e400}' });
    const run = (...args) => runCli(['run', path, ...args], { home, cwd });
    expect((await run('--inputs', `{"id": ${ID}}`, '--json')).stdout).toContain(`{"got":{"id":${ID}}}`);
    expect((await run('--input', 'in.json')).stdout).toContain(`"id": ${ID}`);
    expect((await run('--inputs', `{"id": ${NEXT}}`)).stderr).toContain(`${NEXT} is greater than ${ID}`);
    expect((await run('--input', 'bad.json')).stderr).toContain('At id, 1e400 is beyond the range of numbers.');
    expect((await run('--inputs', '{"id": 1.00000000000000000001}')).stderr).toContain('would be rounded to 1.');
  });

  test('an answer and a signal, each to a run that is resumed from its journal', async () => {
    const host = testHost();
    const cli = (...args) => runCli(['runs', ...args, '--json'], host);
    const question = { id: 'which', type: 'wait_for_input', prompt: 'Which?', schema: { enum: [`#${NEXT}`] } };
    const asking = await runOf(host, unquoted(colossus('ask', [step.emit('got', from('/inputs')), question])), {
      input: ID,
    });
    expect((await cli('answer', asking.id, `${NEXT}`)).stdout).toContain(`{"got":${ID},"which":${NEXT}}`);
    const waiting = await runOf(host, processOf('wait', [stage.signal('paid')]));
    expect((await cli('signal', waiting.id, 'paid', `[${ID}]`)).stdout).toContain(`"paid":[${ID}]`);
    expect((await cli('export', asking.id)).stdout).toContain(`"input":${ID}`);
  });

  test('the result of an uncertain call', async () => {
    const host = testHost();
    const files = colossus('slow', [step.tool('send', 'bash', { command: 'sleep 60', timeout: 200 })]);
    const { id } = await runOf(host, files, { allow: ['command'] });
    const { json } = await runCli(['runs', 'resolve', id, 'done', '--result', `[${ID}]`, '--json'], host);
    expect(json.output.send.text).toBe(`[${ID}]`);
  });
});

test('the window and the library', async () => {
  const host = testHost();
  const { port1, port2 } = new MessageChannel();
  servePort(host, port1);
  onTestFinished(() => port2.close());
  const client = createORPCClient(new RPCLink({ port: port2 }));
  const input = { id: ID, long: 10n ** 4299n, float: 1e20 };
  const { id } = await client.runs.start(requestFor(ECHO, { input }));
  await host.runs.settled(id);
  expect(await client.runs.show({ id })).toMatchObject({ input, output: { got: input } });
  await failsWith(host.runs.start(requestFor(ECHO, { input: { ratio: Number.NaN } })), 'invalid_number');
});

test("a trigger's input, and a webhook's body", async () => {
  const host = await triggerHost({ resident: true });
  const { secret } = await host.add({ kind: 'webhook' }, { input: { fixed: NEXT, sent: from('/body/id') } });
  const endpoint = async () => (await host.triggers.show({ kind: 'webhook', id: 'a' })).endpoint;
  await expect.poll(endpoint).toMatchObject({ listening: true });
  const deliver = async (id) => post((await endpoint()).url, signed(secret, `${id}`, `{"id": ${id}}`));
  expect((await host.runs.settled((await deliver(ID)).run_id)).output).toEqual({ got: { fixed: NEXT, sent: ID } });
  expect(await deliver('1e400')).toMatchObject({ http: 400, error: expect.stringContaining('At id, 1e400') });
});

test('our MCP server, in and out', async () => {
  const host = testHost();
  await register(host, ECHO['echo.yaml']);
  const server = spawnCli(['mcp'], { home: host.home, cwd: tempFolder() });
  onTestFinished(() => void server.kill());
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  async function send(method, params) {
    server.stdin.write(`{"jsonrpc": "2.0", "id": 1, "method": "${method}", "params": ${params}}\n`);
    return (await lines.next()).value;
  }
  const call = (id) => send('tools/call', `{"name": "echo", "arguments": {"id": ${id}}}`);
  expect(await send('tools/list', '{}')).toContain(`"maximum":${ID}`);
  expect(await call(ID)).toContain(`"output":{"got":{"id":${ID}}}`);
  expect(await call('1e400')).toContain('"code":"invalid_number"');
});

describe('an MCP server that we call', () => {
  /** Works on text alone, and gives a call's arguments back as its result. */
  function answer(request) {
    const { id, method, params } = JSON.parse(request);
    const schema = '{"type": "object", "properties": {"id": {"type": "integer", "maximum": 9223372036854775807}}}';
    const result = {
      initialize: `{"protocolVersion": "${params?.protocolVersion}", "capabilities": {"tools": {}}, "serverInfo": {"name": "ids", "version": "1"}}`,
      'tools/list': `{"tools": [{"name": "same", "inputSchema": ${schema}, "outputSchema": ${schema}}]}`,
      'tools/call': `{"content": [], "structuredContent": ${/"arguments":(\{.*?\})/.exec(request)?.[1]}}`,
    }[method];
    return result ? `{"jsonrpc": "2.0", "id": ${id}, "result": ${result}}\n` : '';
  }

  async function overHttp(type, frame) {
    const server = createServer(async (request, response) => {
      const reply = request.method === 'POST' && answer(await readText(request));
      if (reply) response.writeHead(200, { 'content-type': type }).end(frame(reply));
      else response.writeHead(reply === '' ? 202 : 405).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    return { transport: 'http', url: `http://127.0.0.1:${server.address().port}/` };
  }

  const script = `readline.createInterface(process.stdin).on('line', (line) => process.stdout.write((${answer})(line)))`;
  test.each([
    ['stdio', () => ({ transport: 'stdio', command: process.execPath, args: ['-e', script] })],
    ['HTTP', () => overHttp('application/json', String)],
    ['an event stream', () => overHttp('text/event-stream', (reply) => `data: ${reply}\n`)],
  ])('over %s', async (_, open) => {
    const host = testHost();
    await host.tools.addServer({ server: { name: 'ids', ...(await open()) }, secrets: {} });
    const files = colossus('call', [step.tool('back', 'mcp__ids__same', from('/inputs'))]);
    const { output, error } = await runOf(host, files, { input: { id: ID }, allow: ['network'] });
    expect(error ?? output.back.text).toBe(`{"id":${ID}}`);
  });
});

describe('models', () => {
  const AGENT = python(
    'agent_of_ids',
    'def look_up(id: int):',
    '    """Looks a customer up."""',
    '    return id + 1',
    `return agent("Go", tools=[look_up], response_format={"type": "object", "properties": {"id": {"const": ${NEXT}}}})`,
  );

  test.each(['openai', 'anthropic', 'google', 'local'])(
    'tool calls and a structured reply from %s',
    async (provider) => {
      const call = { toolCalls: [{ name: 'look_up', arguments: { id: ID } }] };
      const { mock, env } = await mocked(provider, [call, `{"id": ${NEXT}}`]);
      const { output, error } = await runOf(testHost({ env }), AGENT);
      expect(error ?? output).toEqual({ id: NEXT });
      expect(mock.requests[1].raw.replaceAll('\\', '')).toContain(`{"id":${ID}}`);
      expect(mock.requests[1].raw).toContain(`"${NEXT}"`);
    },
  );
});

test.each(['openai', 'anthropic', 'google', 'local'])(
  'a schema with large bounds reaches %s in digits',
  async (provider) => {
    const { mock, env } = await mocked(provider, [`{"id": ${ID}}`]);
    const schema = `{"type": "object", "properties": {"id": {"type": "integer", "maximum": ${NEXT}, "enum": [${ID}]}}}`;
    const { output, error } = await runOf(
      testHost({ env }),
      python('ids', `return llm("Go", response_format=${schema})`),
    );
    expect(error ?? output).toEqual({ id: ID });

    expect(mock.requests[0].raw).not.toMatch(/[\da-f]1234567890123456/);
  },
);

describe('formats', () => {
  test('Colossus: literals, conditions and its test file', async () => {
    const steps = [
      step.emit('next', `#${NEXT}`),
      step.condition('if', `/inputs == ${ID} && /inputs != /steps/next && /inputs < /steps/next`, [step.emit('told')]),
    ];
    const tests = (expected) =>
      `tests:\n  - { name: a, input: ${ID}, expect: { output: { next: ${expected}, told: told } } }`;
    const tested = (expected) => {
      const path = programPath({ ...unquoted(colossus('ids', steps)), 'ids.test.yaml': tests(expected) });
      return runCli(['workflows', 'test', path], { home: tempFolder() });
    };
    expect(await tested(`0x${NEXT.toString(16)}`)).toMatchObject({ exit: 0 });
    const { stdout, stderr } = await tested(ID);
    expect(stdout + stderr).toContain(`output.next is ${NEXT}, expected ${ID}`);
  });

  test('a process: literals, input and a child', async () => {
    const stages = [task('copy', 'program:echo', { id: from('/input/id'), next: `#${NEXT}` })];
    const { output, error } = await runOf(
      testHost(),
      { ...unquoted(processOf('ids', stages)), ...ECHO },
      { input: { id: ID } },
    );
    expect(error ?? output.results.copy.got).toEqual({ id: ID, next: NEXT });
  });

  test('OAF: state, literals, sums and conditions', async () => {
    const source = `workflow "ids" {
      state { id: int @default(${ID}) @reducer(add)  seen: int @max(${ID})  label: string }
      agent Count { instructions: "Count."  inputs: [id]  outputs: [id, seen, label] }
      flow { start -> Count  Count -> end when id == ${NEXT} and seen < id }
    }`;
    const { mock, env } = await mocked('local', [`{"id": 1, "seen": "${ID}", "label": ${ID}}`, `id: 1\nseen: ${NEXT}`]);
    const run = () => runOf(testHost({ env }), { 'ids.oaf': source }, { input: {} });
    expect((await run()).output).toEqual({ id: NEXT, seen: ID, label: `${ID}` });
    expect(mock.requests[0].raw).toContain(`id: ${ID}`);
    expect((await run()).error.message).toContain(`is above its @max of ${ID}`);
  });

  test('Python: integers stay integers, and a large float stays a float', async () => {
    const body = [
      'back = run_program("echo", {"id": __import__("json").loads(task)["id"], "float": 1e20})["got"]',
      'return [back["id"] + 1, 10**400, repr(back["float"]), 1.0]',
    ];
    const { output, error } = await runOf(testHost(), { ...python('ids', ...body), ...ECHO }, { input: { id: ID } });
    expect(error ?? output).toEqual([NEXT, 10n ** 400n, '1e+20', 1]);
  });

  test.each([
    ['float("nan")', 'The number nan at rows.1 cannot leave the program.'],
    ['10**5000', 'An integer of more than 4300 digits at rows.1 cannot leave the program.'],
  ])('Python: %s is refused with its place', async (number, message) => {
    const { error } = await runOf(testHost(), python('ids', `return {"rows": [0, ${number}]}`));
    expect(error.message).toContain(message);
  });
});

test('a Colossus foreach over 1,000 items makes every one of its appends', async () => {
  const rows = Array.from({ length: 1000 }, (_, n) => `${String(n).padEnd(39, '.')}\n`);
  const append = step.tool('add', 'filesystem.write', { path: 'log.txt', content: from('/item'), mode: 'append' });
  const files = colossus('loop', [step.foreach('each', '/inputs/rows', append)], { stepBudget: 1001 });
  const run = await runOf(testHost(), files, { input: { rows }, allow: ['write'] });
  expect(run.status).toBe('completed');
  expect(logOf(run)).toEqual(rows.map((row) => row.trim()));
});
