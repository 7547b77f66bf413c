import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder, writeFiles } from '#test/files';
import { toolBench } from '#test/tools';

function repository() {
  const workdir = tempFolder();
  const identity = ['-c', 'user.name=Zoë', '-c', 'user.email=zoe@example.com', '-c', 'commit.gpgSign=false'];
  const git = (...args) => execFileSync('git', [...identity, ...args], { cwd: workdir, encoding: 'utf8' }).trim();
  const commit = (message, files) => {
    writeFiles(workdir, files);
    git('add', '.');
    git('commit', '-q', '--allow-empty', '-m', message);
  };
  git('init', '-q', '-b', 'main');
  commit('First', { 'top.txt': 'top\n', 'app/日本.txt': 'one\n' });
  git('tag', 'v1');
  commit('Second\n\nWhy it\nmatters', { 'top.txt': 'top secret\n', 'app/日本.txt': 'two\n' });
  commit('Empty', {});
  return { workdir, git };
}

test('history, status and diffs come from the real repository', async () => {
  const { workdir, git } = repository();
  const { call } = toolBench({}, { workdir });
  const commits = await call('git_log', { from_ref: 'v1' });
  expect(commits.map(({ subject }) => subject)).toEqual(['Empty', 'Second']);
  expect(commits[1]).toMatchObject({ author: 'Zoë', body: 'Why it\nmatters', parents: [git('rev-parse', 'v1')] });
  expect(await call('git_log', { range: 'HEAD..HEAD' })).toEqual([]);
  expect(await call('git_show', { rev: 'HEAD~1', path: 'app' })).toMatch(/Second.*\+two\n$/s);
  expect(await call('git_diff', { base: 'v1...HEAD', paths: ['top.txt'] })).toContain('+top secret');
  writeFiles(workdir, { 'app/日本.txt': 'three\n', 'top.txt': 'top secret\n' });
  expect(await call('git_status')).toBe('## main\n M app/日本.txt\n');
  expect(await call('git_diff')).toMatch(/^diff --git a\/app.*-two\n\+three\n$/s);
});

test('a working folder inside a repository shows only its own part', async () => {
  const { call, failure } = toolBench({}, { workdir: join(repository().workdir, 'app') });
  expect(await call('git_diff', { base: 'v1' })).not.toContain('secret');
  expect(await call('git_show', { rev: 'HEAD~1' })).not.toContain('secret');
  expect((await failure('git_show', { rev: 'HEAD:top.txt' })).code).toBe('invalid_arguments');
  expect((await failure('git_diff', { paths: ['../top.txt'] })).code).toBe('outside_workdir');
});

test('reading a repository runs none of the commands that it configures', async () => {
  const { workdir, git } = repository();
  const script = join(workdir, '.git/hooks/post-index-change');
  writeFiles(workdir, {
    '.git/hooks/post-index-change': '#!/bin/sh\n: > ran\n',
    '.gitattributes': 'top.txt diff=x filter=a=b\napp/* filter=y',
    'top.txt': 'top change\n',
    'app/日本.txt': 'six\n',
  });
  chmodSync(script, 0o755);
  const keys = [
    'core.fsmonitor',
    'core.pager',
    'diff.external',
    'diff.x.textconv',
    'filter.a=b.clean',
    'filter.y.process',
  ];
  for (const key of keys) git('config', key, '.git/hooks/post-index-change');
  git('config', 'filter.y.required', 'true');
  const { call } = toolBench({}, { workdir });
  expect(await call('git_diff')).toContain('+top change');
  await call('git_status');
  await call('git_show', { rev: 'HEAD~1' });
  await call('git_log');
  expect(existsSync(join(workdir, 'ran'))).toBe(false);
  spawnSync('git', ['status'], { cwd: workdir });
  expect(existsSync(join(workdir, 'ran'))).toBe(true);
});

test('written files cannot pose as a repository', async () => {
  const other = join(repository().workdir, '.git');
  const { failure } = toolBench({ HEAD: 'ref: refs/heads/main', commondir: other });
  expect((await failure('git_show')).message).toContain('bare repository');
});

test('bad references and folders are explained', async () => {
  const { workdir, git } = repository();
  const { failure } = toolBench({}, { workdir });
  expect((await failure('git_log', { range: '--output=x' })).code).toBe('invalid_arguments');
  const unknown = { code: 'git_failed', message: `There is no tag, branch or commit "v9" in ${workdir}.` };
  expect(await failure('git_log', { range: 'v1..v9' })).toMatchObject(unknown);
  expect(await failure('git_diff', { base: 'v9...HEAD' })).toMatchObject(unknown);
  expect(await failure('git_show', { rev: 'v9' })).toMatchObject(unknown);
  git('checkout', '-q', '--orphan', 'fresh');
  expect((await failure('git_log')).message).toContain('has no commits yet');
  git('commit', '-q', '-m', 'Unrelated');
  expect((await failure('git_diff', { base: 'main...HEAD' })).message).toContain('share no commit');
  expect((await toolBench().failure('git_status')).message).toMatch(/not a git repository\. Choose a folder/);
});

test('a shallow clone and a subfolder are told from the whole', async () => {
  const { workdir, git } = repository();
  expect(await toolBench({}, { workdir }).call('git_scope')).toEqual({ subfolder: '', shallow: false });
  git('clone', '-q', '--depth=1', `file://${workdir}`, 'clone');
  const { call, failure, outcome } = toolBench({}, { workdir: join(workdir, 'clone/app') });
  expect((await outcome('git_log', {})).binding.warning).toContain('shallow');
  expect(await call('git_scope')).toEqual({ subfolder: 'app', shallow: true });
  expect((await failure('git_log', { from_ref: 'v1' })).message).toContain('It is a shallow clone');
});

test('a diff of the files as they are names the new ones that it lacks', async () => {
  const { workdir } = repository();
  writeFiles(workdir, { 'app/new one.txt': 'x' });
  const { outcome } = toolBench({}, { workdir: join(workdir, 'app') });
  expect((await outcome('git_diff', {})).binding).toEqual({
    warning: 'Not in this diff, being untracked: new one.txt.',
  });
  expect(await outcome('git_diff', { base: 'HEAD..HEAD' })).toEqual({ value: '' });
});
