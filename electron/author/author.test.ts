import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exampleReply, LIBRARY_GUIDE } from '#shared/formats/python/author/guide';
import { packageReply } from '#test/author';
import { bindCheckout, catalogHost, finish, git, idsOf, states, testedWorkflow, within } from '#test/catalog';
import { runCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { FOREVER } from '#test/mock-provider';
import { hostWithModel } from '#test/mock-provider-fixture';
import { append, colossus } from '#test/programs';
import { packageFiles, packageFolder, runPackage } from '#test/python';

const SHOUT = packageReply('shout');
const WHISPER = packageReply('shout', { work: 'return task.lower()', expected: 'hi' });
const CREATE = { action: 'create', task: 'Shout a text' };
const REVISE = { action: 'revise', program: 'shout', task: 'Whisper\ninstead' };

const author = async (host, request) => host.runs.settled((await host.author.start(request)).id);
const history = async (host) => (await host.authoring.history({ name: 'shout' })).revisions;
const repository = ({ home }) => join(home, 'programs/workflow/shout');
const lastSaid = ({ body }) => body.messages.at(-1).content;
const publish = (host, path, replace = false) => finish(host.authoring.publish({ path, replace }));
const calling = (name, args) =>
  packageFolder(
    'caller',
    `from openprogram.programs.workflow.${name} import ${name}\ndef work(task): return ${name}(${args})`,
  );

describe('create', () => {
  test('repairs from each kind of refusal, publishes, and leaves the task unrun', async () => {
    const { host, mock } = await hostWithModel([
      packageReply('release_notes'),
      packageReply('shout', { files: { 'util.py': '', 'steps/more.py': 'import json' } }),
      packageReply('shout', { work: 'return task' }),
      `Here it is:\n\`\`\`json\n${SHOUT}\n\`\`\``,
    ]);
    const run = await author(host, CREATE);
    expect(run).toMatchObject({ status: 'completed', usage: { inputTokens: 40 } });
    expect(run.output).toEqual({ workflow_id: 'shout', revision: git(repository(host), 'rev-parse', 'HEAD') });
    expect(mock.requests.slice(1).map(lastSaid)).toEqual([
      expect.stringContaining('already a program named release_notes'),
      expect.stringMatching(/steps\/more.py:1:\d+: .*data\.json.*util.py:1:1/s),
      expect.stringContaining("assert 'hi' == 'HI'"),
    ]);
    expect(mock.requests[0].body.tools).toBeUndefined();
    expect(await history(host)).toMatchObject([{ tested: true }]);
    expect(await host.runs.list({})).toMatchObject([{ program: 'author_agent' }]);
  });

  test('publishes nothing when no draft passes in four attempts', async () => {
    const { host, mock } = await hostWithModel([
      'I would rather not.',
      packageReply('shout', { files: { '../../planted.txt': 'x' } }),
      packageReply('shout', { files: { 'steps/more.py': 'from workflows.absent import absent' } }),
      packageReply('shout', { work: 'return task' }),
    ]);
    const { error } = await author(host, CREATE);
    expect(error).toMatchObject({ code: 'no_passing_draft', trace: expect.stringContaining('1 failed') });
    expect(mock.requests.slice(1).map(lastSaid).join()).toMatch(/not JSON.*plain relative path.*missing dependency/s);
    expect(existsSync(repository(host))).toBe(false);
  });

  test('publishes nothing from a reply that stays cut off', async () => {
    const { host } = await hostWithModel(() => ({ text: SHOUT, finish: 'length' }));
    expect((await author(host, CREATE)).error).toMatchObject({ code: 'truncated' });
    expect(existsSync(repository(host))).toBe(false);
  });

  test('may only read the folder that it is given', async () => {
    const toolCalls = [
      { name: 'read', arguments: { file_path: 'sample.txt' } },
      { name: 'write', arguments: { file_path: 'sample.txt', content: '' } },
    ];
    const { host, mock } = await hostWithModel([{ toolCalls }, SHOUT]);
    const workdir = tempFolder({ 'sample.txt': 'a sample line' });
    expect(await author(host, { ...CREATE, workdir })).toMatchObject({ status: 'completed' });
    expect(mock.requests[0].body.tools.map((tool) => tool.function.name)).toEqual(['read', 'list', 'glob', 'grep']);
    expect(mock.requests[1].raw).toMatch(/a sample line.*no tool named write/);
  });

  test('needs a model and a task, and stops at the spending limit', async () => {
    await expect(testHost().author.start(CREATE)).rejects.toMatchObject({ code: 'no_provider' });
    const { host, mock } = await hostWithModel(['No.', SHOUT], { provider: 'openai' });
    await expect(host.author.start({ ...CREATE, task: ' ' })).rejects.toMatchObject({ code: 'invalid_input' });
    await host.models.setLimit({ monthlyLimitUsd: 0.00001 });
    expect((await author(host, CREATE)).error).toMatchObject({ code: 'spending_limit' });
    expect(mock.requests).toHaveLength(1);
  });

  test('resumes after a quit without asking again for a draft that it has', async () => {
    const { host, mock } = await hostWithModel(['No.', { text: '{', hold: FOREVER }, SHOUT]);
    const { id } = await host.author.start(CREATE);
    await expect.poll(() => mock.requests.length).toBe(2);
    await host.close();
    const { runs } = testHost({ home: host.home, env: mock.env() });
    await runs.resume({ id });
    expect(await runs.settled(id)).toMatchObject({ status: 'completed' });
    expect(mock.requests[2].raw).toBe(mock.requests[1].raw);
  });

  test("a program must ask before it publishes, whatever it may write, and can't publish twice", async () => {
    const { host } = await hostWithModel([SHOUT]);
    const { id, waits } = await runPackage(host, calling('create_workflow', 'task'), { allow: ['write'] });
    const preview = { title: 'Publish shout', text: expect.stringContaining('+    return task.upper()') };
    expect(waits).toMatchObject([{ kind: 'consent', preview }]);
    expect(existsSync(repository(host))).toBe(false);
    await host.runs.consent({ id, decision: 'once' });
    const { output, workdir } = await host.runs.settled(id);

    // This is what a resume does when the commit was made and its result was lost.
    const [{ number }] = await host.runs.steps({ id, limit: 1 });
    const { input } = await host.runs.step({ id, number });
    const again = await host.tools.prepare('program_publish', input, { runId: id, workdir });
    expect((await again.run({ signal: new AbortController().signal })).value).toEqual(output);
    expect(await history(host)).toHaveLength(1);
  });

  test("the model's guide is true: its example passes, and all that it names can be imported", async () => {
    const imports = Object.entries(LIBRARY_GUIDE).map(
      ([module, names]) => `from ${module} import ${names.map((name) => /\w+/.exec(name)[0]).join(', ')}`,
    );
    const reply = JSON.parse(exampleReply('checklist'));
    reply.files['steps/__init__.py'] = imports.join('\n');
    const { host } = await hostWithModel([JSON.stringify(reply)]);
    expect((await author(host, CREATE)).output).toMatchObject({ workflow_id: 'checklist' });
  });
});

describe('revise', () => {
  test('keeps the name and what it does not mention, and must change something', async () => {
    const metadata = { name: 'shout', summary: 'A demo.', tags: [] };
    const reply = (files) => JSON.stringify({ project_metadata: metadata, files });
    const change = { 'steps/work.py': 'def work(task): return task.lower()', 'old.txt': null };
    const { host, mock } = await hostWithModel([packageReply('other'), reply({}), reply(change)]);
    const manifest = `# Mine\n${packageFiles('shout')['pyproject.toml']}`;
    const files = { 'pyproject.toml': manifest, 'logo.bin': Uint8Array.of(255), 'old.txt': 'x' };
    await publish(host, packageFolder('shout', undefined, files));

    expect(await author(host, REVISE)).toMatchObject({ status: 'completed' });
    expect(mock.requests.map(lastSaid).join()).toMatch(/def work.*keeps its name.*the same as shout/s);
    expect(git(repository(host), 'show', '--name-status', '--format=%s')).toBe(
      'Revise shout: Whisper instead\n\nD\told.txt\nM\tsteps/work.py',
    );
    expect(readFileSync(join(repository(host), 'pyproject.toml'), 'utf8')).toBe(manifest);
  });

  test('is told that a recorded test fails, without its data, and may remove it', async () => {
    const reply = (files) =>
      JSON.stringify({ project_metadata: { name: 'shout', summary: 'A demo.', tags: [] }, files });
    const [change, file] = [{ 'steps/work.py': 'def work(task): return task.lower()' }, 'tests/ada.recording.yaml'];
    const { host, mock } = await hostWithModel([reply(change), reply({ ...change, [file]: null })]);
    const recording = 'recording: 1\ninput: {task: Lovelace}\ncalls: []\noutput: LOVELACE\n';
    await publish(host, packageFolder('shout', 'def work(task): return task.upper()', { [file]: recording }));

    expect(await author(host, REVISE)).toMatchObject({ status: 'completed' });
    expect(lastSaid(mock.requests[1])).toContain(`${file}: The result has changed.`);
    expect(mock.requests[1].raw).not.toMatch(/lovelace|--update/i);
  });

  test('is refused when the destination moved or is dirty', async () => {
    const { host, mock } = await hostWithModel();
    await publish(host, packageFolder('shout'));
    mock.reply(async () => {
      await publish(host, packageFolder('shout', 'def work(task): return "theirs"'), true);
      return WHISPER;
    }, WHISPER);
    expect((await author(host, REVISE)).error).toMatchObject({ code: 'revision_moved' });
    writeFileSync(join(repository(host), 'README.md'), 'Edited');
    expect((await author(host, REVISE)).error).toMatchObject({ code: 'dirty_destination' });
    expect(await history(host)).toHaveLength(2);
  });

  test('asks no model about a program that it cannot revise', async () => {
    const { host, mock } = await hostWithModel();
    const work = `from openprogram.programs.workflow.revise_workflow import revise_workflow
def work(task):
    try: revise_workflow("shout", task)
    except ValueError as error: return [type(error).__name__, error.code]`;
    expect((await runPackage(host, packageFolder('caller', work))).output).toEqual([
      'InvalidWorkflow',
      'not_published',
    ]);
    await publish(host, join(tempFolder(testedWorkflow('shout')), 'shout.yaml'));
    expect((await author(host, REVISE)).error).toMatchObject({ code: 'not_revisable' });
    expect(mock.requests).toEqual([]);
  });
});

describe('review', () => {
  const BASH = { 'steps/more.py': 'from openprogram.programs.tools.files.bash import bash\n' };

  test('shows the changes, the tests and new abilities, and no earlier consent stands in for it', async () => {
    const idle = { 'tests/test_workflow.py': 'def test_it(): assert 1 == 1' };
    const { host } = await hostWithModel([SHOUT, packageReply('shout', { files: { ...BASH, ...idle } })]);
    const created = await author(host, { ...CREATE, review: true });
    expect(await history(host)).toEqual([]);
    await host.runs.consent({ id: created.id, decision: 'always' });
    await host.runs.settled(created.id);

    const { id, waits } = await author(host, { ...REVISE, review: true });
    expect(waits).toMatchObject([{ preview: { title: 'Publish shout, adding these abilities: command' } }]);
    expect(await host.author.review({ id })).toMatchObject({
      ...{ key: waits[0].key, gained: ['command'], isOvertaken: false, warnings: [{ code: 'idle_tests' }] },
      changes: [{ path: 'steps/more.py' }, { path: 'tests/test_workflow.py' }],
      testOutput: expect.stringContaining('1 passed'),
    });
    await host.runs.cancel({ id });
    await host.runs.settled(id);
    expect(await history(host)).toHaveLength(1);
  });

  test('can be asked of a second run, though the first went straight on', async () => {
    const { host } = await hostWithModel([WHISPER, SHOUT]);
    await publish(host, packageFolder('shout'));
    const first = await author(host, REVISE);
    const { id } = await host.runs.rerun({ id: first.id, review: true });
    expect(await host.runs.settled(id)).toMatchObject({ waits: [{ kind: 'consent' }] });
    expect(await host.author.review({ id })).toMatchObject({ replaces: first.output.revision });
    expect(await history(host)).toHaveLength(2);
  });

  test('a revision leaves a revoked program revoked', async () => {
    const { host } = await hostWithModel([WHISPER]);
    await publish(host, packageFolder('shout'));
    await host.sources.revoke(await idsOf(host, 'shout'));
    const { id } = await author(host, { ...REVISE, review: true });
    expect((await host.author.review({ id })).warnings).toMatchObject([{ code: 'revoked' }]);
    await host.runs.consent({ id, decision: 'once' });
    expect((await host.runs.settled(id)).status).toBe('completed');
    expect(await states(host)).toContain('shout revoked');
  });
});

describe('auto', () => {
  const AUTO = { action: 'auto', task: 'hello' };

  test('creates only for a named reason, then reuses the exact revision', async () => {
    const { host } = await hostWithModel([
      '{"action": "create"}',
      '{"action": "reuse", "workflow_id": "absent"}',
      '{"action": "create", "missing_capability": "capitals"}',
      SHOUT,
      '{"action": "reuse", "workflow_id": "shout"}',
    ]);
    const created = await author(host, AUTO);
    const [{ commit }] = await history(host);
    const ran = { workflow_id: 'shout', workflow_revision: commit };
    expect(created.output).toMatchObject({ action: 'create', ...ran, result: 'HELLO' });
    const { id, output } = await author(host, { ...AUTO, task: 'shout this' });
    expect(output).toMatchObject({ action: 'reuse', ...ran, result: 'SHOUT THIS' });
    expect(await host.runs.show({ id: output.run_id })).toMatchObject({ parentId: id, revision: commit });
  });

  test('what it runs still asks for consent, and its failure is raised', async () => {
    const { host } = await hostWithModel(['{"action": "reuse", "workflow_id": "hello"}']);
    const work = `from openprogram.programs.tools.files.write import write\ndef work(task): raise ValueError(write("a", task))`;
    await bindCheckout(host, within('hello', packageFiles('hello', work)), ['hello']);
    const { id, waits } = await author(host, { ...AUTO, workdir: tempFolder() });
    expect(waits).toMatchObject([{ kind: 'consent', program: 'hello', ability: 'write' }]);
    await host.runs.consent({ id: waits[0].runId, decision: 'deny' });
    expect((await host.runs.settled(id)).error).toMatchObject({ code: 'child_failed' });
  });

  test('cannot be offered to a model', async () => {
    const work = `from openprogram import agent
from openprogram.programs.workflow.auto_workflow import auto_workflow
def work(task): return agent(task, tools=[auto_workflow])`;
    expect((await runPackage(testHost(), packageFolder('caller', work))).error.message).toContain('is for users');
  });
});

test('search ranks by shared terms and then by name, lists eight, and skips what is not usable', async () => {
  const program = (name, summary) => {
    const files = packageFiles(name);
    return within(name, { ...files, 'pyproject.toml': files['pyproject.toml'].replace('A demo.', summary) });
  };
  const fillers = [...'abcdefg'].map((name) => program(name, 'Other'));
  const host = catalogHost({
    starters: Object.assign(program('y', 'ОТЧЁТ'), program('z', '写周报 Report'), ...fillers),
  });
  await bindCheckout(host, program('report', 'Not authorized'));
  const { output } = await runPackage(host, calling('search_workflows', '"report 周报 отчёт"'));
  expect(output.workflows.map(({ workflow_id }) => workflow_id).join('')).toBe('zyabcdef');
  expect(output.workflows[0]).toMatchObject({
    ...{ retrieval_score: 2, matched_terms: ['report', '周报'], revision: null, permissions: [] },
    input_schema: { required: ['task'] },
  });
});

test('resume_workflow finishes an interrupted run with consent, and repeats nothing of a finished one', async () => {
  const { host: first, mock } = await hostWithModel(['One.', { text: 'T', hold: FOREVER }, 'Two.']);
  const work = 'from openprogram.agentic_programming import llm\ndef work(task): return llm("1") + llm("2")';
  const program = { path: packageFolder('twice', work) };
  const { id } = await first.runs.start({ program, input: { task: 'x' }, workdir: tempFolder() });
  await expect.poll(() => mock.requests.length).toBe(2);
  await first.close();

  const host = testHost({ home: first.home, env: mock.env() });
  for (const _ of ['interrupted', 'completed']) {
    const caller = await runPackage(host, calling('resume_workflow', `"${id}"`));
    await host.runs.consent({ id: caller.id, decision: 'once' });
    const { output } = await host.runs.settled(caller.id);
    expect(output).toMatchObject({
      status: 'completed',
      run_id: id,
      project_id: 'twice',
      task: 'x',
      result: 'One.Two.',
    });
  }
  expect(mock.requests).toHaveLength(3);
});

test('the commands create, revise and search', async () => {
  const { host, mock } = await hostWithModel([SHOUT, WHISPER]);
  const cli = (...args) => runCli(['author', ...args], { home: host.home, env: mock.env() });
  expect(await cli('create', 'Shout')).toMatchObject({
    exit: 0,
    stdout: expect.stringContaining('shout is published at'),
    stderr: expect.stringContaining('Test in the sandbox'),
  });
  const { output } = (await cli('revise', 'shout', 'Whisper', '--json')).json;
  expect((await cli('search', 'capitals', '--json')).json.workflows[0]).toMatchObject(output);
  mock.reply(SHOUT);
  expect(await cli('revise', 'shout', 'Shout again', '--review', '--json')).toMatchObject({
    exit: 3,
    json: { waits: [{ kind: 'consent' }] },
  });
  expect(await cli('revise', 'absent', 'Anything', '--json')).toMatchObject({
    exit: 1,
    json: { code: 'not_published' },
  });
});

describe('a program that is picked from the catalog', () => {
  async function picking(request = {}, profile?: string) {
    const { host } = await hostWithModel([JSON.stringify({ action: 'reuse', workflow_id: 'logger', input: {} })]);
    await bindCheckout(host, colossus('logger', [append('a'), append('b')]), ['logger']);
    if (profile) await host.tools.setProfile({ program: 'logger', yaml: profile });
    const run = await author(host, { action: 'auto', task: 'logger', workdir: tempFolder(), ...request });
    return { host, run };
  }

  test('is held to its own sandbox profile', async () => {
    const { run } = await picking({ allow: ['write'] }, 'profile: nothing');
    expect(run).toMatchObject({ status: 'failed', error: { message: expect.stringContaining('"nothing"') } });
    expect(existsSync(join(run.workdir, 'log.txt'))).toBe(false);
  });

  test('earns no standing grant for the program that picked it', async () => {
    const { host, run } = await picking();
    await host.runs.consent({ id: run.id, decision: 'always' });
    expect(await host.runs.grants()).toEqual([]);
    expect((await host.runs.settled(run.id)).status).toBe('completed');
  });
});
