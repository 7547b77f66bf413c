import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { EXAMPLE, LIBRARY_USES, MOCK_USES } from '#shared/formats/typescript/author/examples';
import { OTHER_EXPORTS, TOOL_FUNCTIONS } from '#shared/formats/typescript/exports';
import { packageReply, programReply } from '#test/author';
import { bindCheckout, finish, git } from '#test/catalog';
import { runCli } from '#test/cli';
import { programSource, tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { startWarehouse } from '#test/mcp-warehouse';
import { FOREVER } from '#test/mock-provider';
import { hostWithModel } from '#test/mock-provider-fixture';
import { npmPackage, startMockRegistry } from '#test/mock-registry';
import { settle } from '#test/runs';
import { createLanguage } from '../typescript/language';

const SHOUT = programReply('shout');
const WHISPER = programReply('shout', { work: 'return text.toLowerCase();', expected: 'hi' });
const CREATE = { action: 'create', format: 'typescript', task: 'Shout a text' };
const REVISE = { action: 'revise', program: 'shout', task: 'Whisper' };

/** A machine with no Python, no bubblewrap and no other program. */
const bare = () => ({ PATH: tempFolder(), REPERTOIRE_PYTHON: join(tempFolder(), 'python') });

const author = (host, request) => settle(host, host.author.start(request));
const lastSaid = ({ body }) => body.messages.at(-1).content;
const guideIn = ({ body }) => body.messages[0].content;
const outputOf = async (host, name, input) =>
  (await settle(host, host.runs.start({ program: { name }, input, workdir: tempFolder() }))).output;

describe('with nothing installed', () => {
  test('a program is repaired, reviewed, published, revised in its own format and run', async () => {
    const failing = programReply('shout', { work: 'return text;' });
    const { host, mock } = await hostWithModel([failing, SHOUT, WHISPER], { env: bare() });
    const { id } = await author(host, { ...CREATE, review: true });
    expect(lastSaid(mock.requests[1])).toMatch(/expected 'hi' to be 'HI'.*shout\.test\.ts:5/s);
    expect(await host.author.review({ id })).toMatchObject({
      changes: [{ path: 'shout.program.ts' }, { path: 'shout.test.ts' }],
      testOutput: expect.stringContaining('1 passed'),
      warnings: [],
    });
    await settle(host, host.runs.consent({ id, decision: 'once' }));
    expect(await outputOf(host, 'shout', { text: 'a' })).toBe('A');

    expect(await author(host, REVISE)).toMatchObject({ status: 'completed' });
    expect(await outputOf(host, 'shout', { text: 'A' })).toBe('a');
  });

  test('Python is refused before a model writes any, and its loss does not stop TypeScript', async () => {
    const before = testHost();
    const python = (await before.system.doctor()).find(({ id }) => id === 'python').detail.match(/ at (.+?);/)[1];
    await before.author.search({ task: '' });
    await before.close();
    for (const [name, env, cause] of [
      ['one', bare(), /Install Python.*TypeScript needs nothing/s],
      ['two', { ...bare(), REPERTOIRE_PYTHON: python }, /The sandbox is not available.*TypeScript needs nothing/s],
    ]) {
      const replies = ['{"format": "python"}', programReply(name)];
      const { host } = await hostWithModel(replies, { env, home: before.home });
      await expect(host.author.start({ ...CREATE, format: 'python' })).rejects.toThrow(cause);
      expect((await author(host, CREATE)).error.message).toMatch(cause);
      expect((await author(host, CREATE)).output).toMatchObject({ workflow_id: name });
      await host.close();
    }
  });

  test('the commands take --format', async () => {
    const task = programReply('loud').replaceAll(/\btext\b/g, 'task');
    const { host, mock } = await hostWithModel([SHOUT, '{"action": "create", "missing_capability": "all"}', task]);
    const env = { ...mock.env(), ...bare() };
    const cli = (...args) => runCli(['author', ...args, '--json'], { home: host.home, env, cwd: tempFolder() });
    expect((await cli('create', 'Shout', '--format', 'typescript')).json.output.workflow_id).toBe('shout');
    expect((await cli('auto', 'hello', '--format', 'typescript')).json.output.result).toBe('HELLO');
    expect((await cli('create', 'Shout', '--format', 'oaf')).stdout).toContain('It writes typescript and python');
  });
});

test('each kind of fault goes back to the model with its cause', async () => {
  const { 'shout.program.ts': program, 'shout.test.ts': tests } = JSON.parse(SHOUT).files;
  const only = (files) => JSON.stringify({ name: 'shout', files });
  const faults = [
    [packageReply('shout'), /not the JSON object/],
    [programReply('../shout'), /cannot name a TypeScript program/],
    [programReply('release_notes'), /already a program named/],
    [only({ 'main.ts': program }), /has no shout\.program\.ts/],
    [only({ 'shout.program.ts': program, 'shout.spec.ts': tests }), /has no tests.*shout\.spec\.ts is left out/s],
    [programReply('shout', { work: 'return (;' }), /shout\.program\.ts:3:\d+/],
    [programReply('shout', { head: "import { statSync } from 'node:fs';\nstatSync('a');\n" }), /readText/],
    [programReply('shout', { head: "import '../up';\n", files: { '../up.ts': '' } }), /leaves the source/],
    [programReply('shout', { head: "import { a } from './b';\na();\n", files: { 'b.ts': 'export {};' } }), /\ba\b/],
    [programReply('shout', { head: "import 'zod';\n" }), /zod is a package/],
    [programReply('shout', { files: { 'package-lock.json': '{}' } }), /Only a person can change package-lock/],
    [
      programReply('shout', {
        head: "import { runProgram } from 'repertoire/program';\n",
        work: "return runProgram('absent');",
      }),
      /missing dependency/,
    ],
    [
      programReply('shout', { head: "import { llm } from 'repertoire/program';\n", work: 'return llm(text);' }),
      /mock\.llm/,
    ],
    [
      programReply('shout', { files: { 'shout.test.ts': `import { vi } from 'vitest';\nvi.fn();\n${tests}` } }),
      /repertoire\/test/,
    ],
    [programReply('shout', { work: 'const f = () => f() + 1; return f();' }), /stack|recursion/i],
    [programReply('shout', { work: 'return text;' }), /1 failed/],
  ];
  const { host, mock } = await hostWithModel(faults.map(([reply]) => reply));
  // A run takes four drafts, and ends with the fault of the last.
  const told = [];
  while (told.length < faults.length) {
    const { error } = await author(host, CREATE);
    expect(error).toMatchObject({ code: 'no_passing_draft' });
    told.push(...mock.requests.slice(-3).map(lastSaid), error.trace);
  }
  expect(told).toEqual(faults.map(([, cause]) => expect.stringMatching(cause)));
});

test('a request that asks for Python in words gets that guide, once', async () => {
  const { host, mock } = await hostWithModel([
    '{"format": "python"}',
    '{"format": "typescript"}',
    packageReply('shout'),
  ]);
  expect(await author(host, { ...CREATE, task: 'Shout, in Python' })).toMatchObject({ status: 'completed' });
  expect(mock.requests.map(guideIn)).toEqual([
    expect.stringMatching(/TypeScript function.*reply only \{"format":"python"\}/s),
    expect.stringContaining('Python packages'),
    expect.not.stringContaining('reply only'),
  ]);
  expect((await host.catalog.list()).programs).toContainEqual(
    expect.objectContaining({ name: 'shout', format: 'python' }),
  );
});

test('a run resumes after a quit, and one that lost the result of publishing adds nothing', async () => {
  const stray = programReply('shout', { files: { 'README.md': 'Nothing imports this.' } });
  const { host: first, mock } = await hostWithModel(['No.', { text: '{', hold: FOREVER }, stray]);
  const { id, workdir } = await first.author.start(CREATE);
  await expect.poll(() => mock.requests.length).toBe(2);
  await first.close();
  const host = testHost({ home: first.home, env: mock.env() });
  const { output } = await settle(host, host.runs.resume({ id }));
  expect(mock.requests[2].raw).toBe(mock.requests[1].raw);

  const [{ number }] = await host.runs.steps({ id, limit: 1 });
  const { input } = await host.runs.step({ id, number });
  const again = await host.tools.prepare('program_publish', input, { runId: id, workdir });
  expect((await again.run({ signal: new AbortController().signal })).value).toEqual(output);
});

test('a revision keeps its place, helpers and packages, and the model reads no lock file or bundle', async () => {
  const registry = await startMockRegistry([npmPackage('mark@1.0.0', { 'index.js': "export default '!';" })]);
  const reply = (files) => JSON.stringify({ name: 'shout', files });
  const helper = (change) => `import mark from 'mark';\nexport const say = (text) => text.${change} + mark;\n`;
  const { host, mock } = await hostWithModel(
    [
      reply({ 'notes.md': 'No change to the program.' }),
      reply({ '../package.json': '{}' }),
      reply({ '../say.ts': helper('toUpperCase().trim()'), '../package.json': registry.files['package.json'] }),
    ],
    { env: registry.env },
  );
  const options = { head: "import { say } from '../say';\n", work: 'return say(text);', expected: 'HI!' };
  const own = Object.entries(JSON.parse(programReply('shout', options)).files).map(([file, text]) => [
    `src/${file}`,
    text,
  ]);
  const { path } = await bindCheckout(host, {
    ...Object.fromEntries(own),
    ...registry.files,
    'say.ts': helper('toUpperCase()'),
  });
  await finish(host.authoring.publish({ path: join(path, 'src/shout.program.ts') }));

  expect(await author(host, REVISE)).toMatchObject({ status: 'completed' });
  const [source, ...refusals] = mock.requests.map(lastSaid);
  expect(Object.keys(JSON.parse(source.match(/<files>(.*)<\/files>/s)[1]))).toEqual([
    '../package.json',
    '../say.ts',
    'shout.program.ts',
    'shout.test.ts',
  ]);
  expect(refusals.join()).toMatch(/the same as shout.*Only a person can change/s);
  const changed = git(join(host.home, 'programs/workflow/shout'), 'show', '--name-only', '--format=');
  expect(changed.split('\n').filter((file) => !file.includes('.repertoire-built'))).toEqual(['say.ts']);
  expect(await outputOf(host, 'shout', { text: ' a ' })).toBe('A!');
});

describe('the guide', () => {
  test('has an example that passes the gate, and names the connections and MCP tools, with no secret', async () => {
    const { host, mock } = await hostWithModel([JSON.stringify(EXAMPLE)]);
    const { server, calls } = await startWarehouse();
    await host.tools.addServer({ server });
    await host.connections.add({
      name: 'shop',
      url: `${new URL(server.url).origin}/v1`,
      secret: 'a-very-secret-token',
    });
    const { id } = await author(host, { ...CREATE, task: 'Order from the supplier', review: true });
    expect(await host.author.review({ id })).toMatchObject({ connections: ['github'], warnings: [] });
    expect(guideIn(mock.requests[0])).toMatch(
      /- shop: http:\S+\/v1\n.*- warehouse\n {2}- \{"name":"order".*"urgent".*shelf_129/s,
    );
    expect([mock.requests[0].raw.includes('secret-token'), calls]).toEqual([false, []]);
  });

  test('uses every function of the library as the validator, the test runner and the declarations allow', async () => {
    const names = [...Object.keys(TOOL_FUNCTIONS), ...Object.keys(OTHER_EXPORTS)];
    expect(names.filter((name) => !new RegExp(`\\b${name}[(<)]`).test(LIBRARY_USES))).toEqual([]);
    const files = {
      'uses.program.ts': `import { ${names} } from 'repertoire/program';
        /** Uses it all. */
        export default async function () {\n${LIBRARY_USES}\n}`,
      'uses.test.ts': `import { Failure, readText } from 'repertoire/program';
        import { expect, mock, test } from 'repertoire/test';
        test('replaces', async () => {\n${MOCK_USES}\nexpect(await readText('a.csv')).toBe('a,b'); });`,
    };
    const { test: report } = await finish(
      testHost().authoring.test({ path: join(tempFolder(files), 'uses.program.ts') }),
    );
    expect(report.output).toContain('1 passed');

    const all = { ...files, ...EXAMPLE.files, 'wrong.ts': "import { llm } from 'repertoire/program';\nllm(1);" };
    const language = createLanguage(async () => programSource('uses.program.ts', all));
    onTestFinished(language.close);
    expect(await language.problems({ path: '' })).toMatchObject([{ file: 'wrong.ts' }]);
  });
});
