import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDatabase } from '#host/store/database';
import { decodeText } from '#shared/text';
import {
  bindCheckout,
  catalogHost,
  commitAll,
  finish,
  git,
  states,
  testedWorkflow,
  within,
  workflow,
} from '#test/catalog';
import { runCli } from '#test/cli';
import { type Files, programSource, tempFolder, writeFiles } from '#test/files';
import { packageFiles } from '#test/python';
import { publicationsAfter } from '../catalog/published/publications';
import type { PublishOptions } from './gate';

/** A host, and a folder to write programs in. */
function desk(files: Files = {}, host = catalogHost()) {
  const folder = tempFolder(files);
  return {
    ...host,
    folder,
    repository: (name: string) => join(host.home, 'programs/workflow', name),
    publish: (entry: string, options: PublishOptions = {}) =>
      finish(host.authoring.publish({ path: join(folder, entry), ...options })),
    register(text: string, options: PublishOptions = {}) {
      const draft = { format: host.formats.get('colossus'), source: programSource('w.yaml', { 'w.yaml': text }) };
      return finish(host.authoring.gate.publish(draft, { register: true, ...options }));
    },
    summaryOf: async (name: string, workingCopy?: boolean) =>
      (await host.catalog.use({ name, workingCopy })).description.summary,
  };
}

describe('publishing', () => {
  test('it tests, commits those bytes to a repository that Git accepts, and lists them', async () => {
    const files = { ...packageFiles('demo'), 'data/表 1.csv': '\uFEFFa\r\n', 'data/empty': '' };
    const at = desk(within('demo', { ...files, '.env': 'KEY=1' }));
    const { events, revision, test } = await at.publish('demo');
    expect(events.flatMap((event) => (event.kind === 'stage' ? event.stage : []))).toEqual([
      'validate',
      'test',
      'commit',
    ]);
    expect(events.some(({ kind }) => kind === 'output')).toBe(true);
    expect(test).toEqual({ ranProgram: true, sandboxed: true, output: expect.stringContaining('1 passed') });

    const repository = at.repository('demo');
    expect(git(repository, 'fsck', '--strict', '--full') + git(repository, 'status', '--porcelain')).toBe('');
    expect(git(repository, 'rev-parse', 'main')).toBe(revision);
    expect(git(repository, 'ls-files', '-z').split('\0').filter(Boolean)).toEqual(Object.keys(files).sort());
    expect(readFileSync(join(repository, 'data/表 1.csv'), 'utf8')).toBe('\uFEFFa\r\n');
    expect(existsSync(join(at.folder, 'demo/.git'))).toBe(false);
    expect((await at.catalog.list()).programs).toMatchObject([{ name: 'demo', usable: true, tested: true, revision }]);
    expect((await at.catalog.pin({ name: 'demo' })).snapshot.source.files.get('data/empty')).toHaveLength(0);
  });

  test('failed tests, or none, publish nothing', async () => {
    const at = desk({ ...testedWorkflow('a', 'one', 'two'), 'b.yaml': workflow('b') });
    await expect(at.publish('a.yaml')).rejects.toMatchObject({
      code: 'tests_failed',
      trace: expect.stringContaining('two'),
    });
    await expect(at.publish('b.yaml')).rejects.toMatchObject({ code: 'no_tests' });
    expect([await states(at), existsSync(at.repository('a'))]).toEqual([[], false]);
  });

  test.each([
    ['demo', within('demo', { ...packageFiles('demo'), 'tests/test_workflow.py': 'def test_it(): assert 1 == 1' })],
    ['a.yaml', { 'a.yaml': workflow('a'), 'a.test.yaml': 'tests: [{name: a, input: 1, expect: {failure: refused}}]' }],
  ])('%s, whose tests never run it, is published but not as tested', async (entry, files) => {
    const at = desk(files);
    const { json } = await runCli(['workflows', 'publish', join(at.folder, entry), '--json'], { home: at.home });
    expect(json).toMatchObject({ ok: true, tested: false, warnings: [{ code: 'idle_tests' }] });
    expect(await at.catalog.show({ id: json.workflow_id })).toMatchObject({ usable: true, tested: false });
  });

  test('it tests afresh what has passed before, and publishes nothing once cancelled', async () => {
    const at = desk(testedWorkflow('a'));
    const path = join(at.folder, 'a.yaml');
    await finish(at.authoring.test({ path }));
    const cancel = new AbortController();
    const publishing = at.authoring.publish({ path }, cancel.signal);
    await publishing.next();
    expect((await publishing.next()).value).toEqual({ kind: 'stage', stage: 'test' });
    cancel.abort();
    await expect(finish(publishing)).rejects.toMatchObject({ name: 'AbortError' });
    expect(existsSync(at.repository('a'))).toBe(false);
  });

  test('an edit made during the tests is not what is published', async () => {
    const at = desk(testedWorkflow('a'));
    for await (const event of at.authoring.publish({ path: join(at.folder, 'a.yaml') })) {
      if (event.kind === 'stage') writeFiles(at.folder, testedWorkflow('a', 'untested'));
    }
    expect(await at.summaryOf('a')).toBe('Says one');
  });

  test('replacing is explicit, keeps old revisions, and is no change for the same bytes', async () => {
    const at = desk(testedWorkflow('a'));
    await expect(at.publish('a.yaml', { replace: true })).rejects.toMatchObject({ code: 'no_destination' });
    const first = await at.publish('a.yaml');
    await expect(at.publish('a.yaml')).rejects.toMatchObject({ code: 'destination_exists' });
    expect((await at.publish('a.yaml', { replace: true })).revision).toBe(first.revision);

    writeFiles(at.folder, testedWorkflow('a', 'two'));
    await at.publish('a.yaml', { replace: true, expectedRevision: first.revision });
    expect(git(at.repository('a'), 'rev-parse', 'main^')).toBe(first.revision);
    expect([await at.summaryOf('a'), await at.summaryOf(`a@${first.revision.slice(0, 8)}`)]).toEqual([
      'Says two',
      'Says one',
    ]);
    const stale = at.publish('a.yaml', { replace: true, expectedRevision: first.revision });
    await expect(stale).rejects.toMatchObject({ code: 'revision_moved' });
  });

  test('files may come, go and turn into folders, also after Git has packed the repository', async () => {
    const at = desk(within('demo', { ...packageFiles('demo'), 'data/a': '1', notes: '2' }));
    await at.publish('demo');
    git(at.repository('demo'), 'gc', '--quiet');
    for (const path of ['data', 'notes']) rmSync(join(at.folder, 'demo', path), { recursive: true });
    writeFiles(join(at.folder, 'demo'), { data: '3', 'notes/b': '4' });
    const { revision } = await at.publish('demo', { replace: true });
    expect(git(at.repository('demo'), 'fsck', '--strict') + git(at.repository('demo'), 'status', '--porcelain')).toBe(
      '',
    );
    expect(
      (await at.authoring.changes({ name: 'demo', commit: revision })).map(({ path, change }) => `${change} ${path}`),
    ).toEqual(['added data', 'removed data/a', 'removed notes', 'added notes/b']);
  });

  test.each([
    ['an edit of the same size', { 'a.yaml': workflow('a', { value: 'two' }) }],
    ['a new file', { 'notes.txt': 'mine' }],
  ])('%s in the destination is kept, and blocks replacing until it is committed', async (_, edit) => {
    const at = desk(testedWorkflow('a'));
    await at.publish('a.yaml');
    writeFiles(at.repository('a'), edit);
    await expect(at.publish('a.yaml', { replace: true })).rejects.toMatchObject({ code: 'dirty_destination' });
    const byHand = commitAll(at.repository('a'));
    expect(await at.summaryOf('a')).toBe('Says one');
    await at.publish('a.yaml', { replace: true });
    expect(git(at.repository('a'), 'rev-parse', 'main^')).toBe(byHand);
    expect(git(at.repository('a'), 'status', '--porcelain')).toBe('');
  });

  test('the destination is checked again under the lock, so a slower rival loses', async () => {
    const at = desk(testedWorkflow('a'));
    await at.publish('a.yaml');
    const rival = desk(testedWorkflow('a', 'rival'), catalogHost({ home: at.home }));
    writeFiles(at.folder, testedWorkflow('a', 'slow'));
    const slow = at.authoring.publish({ path: join(at.folder, 'a.yaml'), replace: true });
    await slow.next();
    expect((await slow.next()).value).toEqual({ kind: 'stage', stage: 'test' });
    await rival.publish('a.yaml', { replace: true });
    await expect(finish(slow)).rejects.toMatchObject({ code: 'revision_moved' });
    expect(await at.summaryOf('a')).toBe('Says rival');
  });

  test('a source in memory cannot name a file outside its repository', async () => {
    const { authoring, formats } = desk();
    const source = programSource('demo', { ...packageFiles('demo'), '../escape.txt': 'x' });
    await expect(finish(authoring.gate.publish({ format: formats.get('python'), source }, {}))).rejects.toMatchObject({
      data: expect.arrayContaining([expect.objectContaining({ code: 'unsafe_path' })]),
    });
  });

  test('history shows what changed, and restoring publishes anew', async () => {
    const at = desk(testedWorkflow('a'));
    const first = await at.publish('a.yaml');
    writeFiles(at.folder, testedWorkflow('a', 'two'));
    const second = await at.publish('a.yaml', { replace: true });
    const changes = await at.authoring.changes({ name: 'a', commit: second.revision });
    expect(changes[1]?.patch).toContain('+  - {id: out, type: emit, value: "two"}');

    const restore = (expectedRevision?: string) =>
      finish(at.authoring.restore({ name: 'a', commit: first.revision, expectedRevision }));
    await expect(restore(first.revision)).rejects.toMatchObject({ code: 'revision_moved' });
    const third = await restore((await at.authoring.history({ name: 'a' })).head);
    const commits = [first.revision, second.revision, third.revision];
    expect((await at.authoring.history({ name: 'a' })).revisions.map(({ commit }) => commit)).toEqual(
      commits.toReversed(),
    );
    expect(await at.summaryOf('a')).toBe('Says one');
    const db = openDatabase(join(at.home, 'repertoire.db'));
    expect(publicationsAfter(db, 1).map(({ commit }) => commit)).toEqual(commits.slice(1));
    db.close();
  });
});

describe('a checkout and its publication', () => {
  test('are one entry: Use runs the commit, and the working copy is a separate choice, also after a move', async () => {
    const at = desk(testedWorkflow('a'));
    const { id } = await at.sources.bindFolder({ path: at.folder });
    await at.publish('a.yaml');
    const moved = join(tempFolder(), 'moved');
    renameSync(at.folder, moved);
    writeFiles(moved, testedWorkflow('a', 'two'));
    await at.sources.relocate({ id, path: moved });

    expect(await states(at)).toEqual(['a usable']);
    expect([await at.summaryOf('a'), await at.summaryOf('a', true)]).toEqual(['Says one', 'Says two']);
    expect(await at.catalog.show({ id: 'a' })).toMatchObject({
      source: { id },
      workingCopy: { path: join(moved, 'a.yaml'), differs: true },
    });
    writeFiles(moved, { 'a.yaml': workflow('a', { capabilities: ['filesystem.write'] }) });
    await expect(at.summaryOf('a', true)).rejects.toMatchObject({ code: 'widened' });
  });

  test('an unrelated program of the same name is another entry, and does not get in its way', async () => {
    const at = desk(testedWorkflow('a'));
    await at.publish('a.yaml');
    await bindCheckout(at, testedWorkflow('a', 'other'));
    expect(await states(at)).toEqual(['a unauthorized', 'a usable']);
  });

  test('the tested badge belongs to the bytes', async () => {
    const at = desk(testedWorkflow('a'));
    await at.sources.bindFolder({ path: at.folder });
    await finish(at.authoring.test({ path: join(at.folder, 'a.yaml') }));
    expect((await at.catalog.list()).programs).toMatchObject([{ tested: true, revision: undefined }]);
    writeFiles(at.folder, testedWorkflow('a', 'two'));
    expect((await at.catalog.refresh()).programs).toMatchObject([{ tested: false }]);
  });

  test('the legacy form is read from an old commit, and nowhere else', async () => {
    const at = desk(
      within('demo', {
        'pyproject.toml': '[project]\nname = "demo"\ndescription = "The old way."\nkeywords = []\n',
        'README.md': '# Demo\n',
        'entry.py': 'def workflow(task):\n    return work(task)\n',
        'steps/work.py': 'def work(task):\n    return task\n',
      }),
    );
    const path = join(at.folder, 'demo');
    const old = commitAll(path);
    await expect(at.publish('demo')).rejects.toMatchObject({ code: 'invalid' });
    rmSync(join(path, 'entry.py'));
    writeFiles(path, packageFiles('demo'));
    await at.publish('demo');
    expect(await at.catalog.use({ name: `demo@${old}` })).toMatchObject({
      revision: old,
      description: { summary: 'The old way.' },
    });
  });
});

describe('registering', () => {
  test('versions stand side by side, and only other bytes under one version need replacing', async () => {
    const at = desk();
    const { revision } = await at.register(workflow('a'));
    await at.register(workflow('a', { version: '2', value: 'two' }));
    expect((await at.register(workflow('a'))).revision).toBe(revision);
    expect([await at.summaryOf('a'), await at.summaryOf('a@1')]).toEqual(['Says two', 'Says one']);
    expect((await at.catalog.list()).programs).toMatchObject([{ usable: true, tested: false }]);

    const edited = workflow('a', { value: 'edited' });
    await expect(at.register(edited)).rejects.toMatchObject({ code: 'destination_exists' });
    await at.register(edited, { replace: true });
    expect([await at.summaryOf('a@1'), await at.summaryOf('a@2')]).toEqual(['Says edited', 'Says two']);
    await expect(at.summaryOf('a@3')).rejects.toMatchObject({ code: 'not_found' });
  });

  test('a missing child, a cycle and a chain past the limit are refused first', async () => {
    const at = desk();
    await expect(at.register(workflow('p2', { calls: ['p1@1'] }))).rejects.toMatchObject({
      code: 'missing_dependency',
    });
    await at.register(workflow('p1'));
    for (let n = 2; n <= 16; n++) await at.register(workflow(`p${n}`, { calls: [`p${n - 1}@1`] }));
    await expect(at.register(workflow('p17', { calls: ['p16@1'] }))).rejects.toMatchObject({
      code: 'dependency_depth',
    });
    await expect(at.register(workflow('p1', { calls: ['p3@1'] }), { replace: true })).rejects.toThrow(
      'p1 → p3 → p2 → p1',
    );
  });
});

describe('pins', () => {
  const calling = (name: string, ...callees: string[]) => {
    const imports = callees.map((callee) => `from workflows.${callee} import ${callee}\n`).join('');
    return within(name, packageFiles(name, `${imports}\ndef work(task):\n    return ${callees[0]}(task)\n`));
  };

  test('a package records its closure, keeps it when a dependency moves on, and cannot need two revisions', async () => {
    const at = desk({
      ...within('base', packageFiles('base')),
      ...calling('mid', 'base'),
      ...calling('top', 'mid'),
      ...calling('both', 'mid', 'base'),
    });
    await expect(at.publish('mid')).rejects.toMatchObject({ code: 'missing_dependency' });
    const base = await at.publish('base');
    await at.publish('mid');
    writeFiles(at.folder, { 'base/README.md': '# Newer\n' });
    await at.publish('base', { replace: true });
    await at.publish('top');

    expect(readFileSync(join(at.repository('top'), 'pyproject.toml'), 'utf8')).toContain(`base = "${base.revision}"`);
    expect(readFileSync(join(at.folder, 'top/pyproject.toml'), 'utf8')).not.toContain('base');
    const { snapshot } = await at.catalog.pin({ name: 'top' });
    expect(snapshot.dependencies.get('mid')?.dependencies.get('base')?.revision).toBe(base.revision);
    expect((await at.authoring.history({ name: 'base' })).dependents).toEqual([{ name: 'mid', pinned: base.revision }]);
    await expect(at.publish('both')).rejects.toMatchObject({ code: 'dependency_conflict' });
  });

  test('a run loads the pinned dependency, and the latest only after publishing again', async () => {
    const base = (word: string) => within('base', packageFiles('base', `def work(task):\n    return "${word}"\n`));
    const at = desk({ ...base('old'), ...calling('top', 'base') });
    const run = async () => (await runCli(['run', 'top', '--task', 'x', '--json'], { home: at.home })).json.output;
    await at.publish('base');
    await at.publish('top');
    writeFiles(at.folder, base('new'));
    await at.publish('base', { replace: true });
    expect(await run()).toBe('old');
    await at.publish('top', { replace: true });
    expect(await run()).toBe('new');
  });

  test('an unpublished dependency is pinned by digest, and outlives its checkout', async () => {
    const at = desk();
    const source = await bindCheckout(at, { 'child.yaml': workflow('child') }, ['child']);
    const { digest } = await at.catalog.use({ name: 'child' });
    await at.register(workflow('parent', { calls: ['child@1'] }));
    await at.sources.unbind(source);
    rmSync(source.path, { recursive: true });

    expect((await at.authoring.history({ name: 'parent' })).revisions[0]?.pins).toEqual({ 'child@1': digest });
    const child = (await at.catalog.pin({ name: 'parent' })).snapshot.dependencies.get('child@1');
    expect([...(child?.source.files.values() ?? [])].map(decodeText)).toEqual([workflow('child')]);
  });
});
