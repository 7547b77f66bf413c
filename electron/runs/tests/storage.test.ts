import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '#test/cli';
import { CLEAN_ENV, ROOT } from '#test/environment';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { MOCK_KEY, startMockProvider } from '#test/mock-provider';
import { append, colossus, hold, python } from '#test/programs';
import { logged, logOf, programPath, release, requestFor } from '#test/runs';
import { step } from '#test/workflows';
import { packsIn } from '../../changes/copies';

function connect({ home }) {
  const db = new DatabaseSync(join(home, 'repertoire.db'), { timeout: 30_000 });
  onTestFinished(() => db.close());
  return db;
}

test('with the database locked, a run stops loudly before its next effect, and can then be finished', async () => {
  const host = testHost();
  const run = await host.runs.start(
    requestFor(colossus('slow', [hold('a'), append('b')]), { allow: ['write', 'command'] }),
  );
  await logged(run, 'a');
  const db = connect(host);
  db.exec('BEGIN IMMEDIATE');
  release(run);
  await expect(host.runs.settled(run.id)).rejects.toMatchObject({
    code: 'storage',
    message: expect.stringContaining('database is locked'),
  });
  db.exec('ROLLBACK');
  expect(logOf(run)).toEqual(['a']);

  // Its result could not be saved, so nobody knows it.
  expect(await host.runs.show(run)).toMatchObject({ status: 'uncertain', error: { code: 'storage' } });
  expect((await runCli(['runs', 'resolve', run.id, 'done'], host)).exit).toBe(0);
  expect((await host.runs.settled(run.id)).status).toBe('completed');
  expect(logOf(run)).toEqual(['a', 'b']);
});

test('a disk that fills up fails the command loudly, corrupts nothing, and the run goes on once there is room', () => {
  const [home, workdir] = [tempFolder(), tempFolder({ 'big.txt': 'x'.repeat(3_000_000) })];
  const path = programPath(
    colossus('big', [append('a'), step.tool('read', 'read_text', { file_path: 'big.txt' }), append('b')]),
  );
  const script = `
    repertoire() { "$NODE" "$CLI" "$@" --json; echo $?; }
    head -c 22M /dev/zero > "$REPERTOIRE_HOME/filler"
    repertoire run "$PROGRAM" --allow write --key once
    cat log.txt
    rm "$REPERTOIRE_HOME/filler"
    id=$("$NODE" "$CLI" runs list | awk 'NR == 2 { print $1 }')
    repertoire runs resume "$id" | tail -n 1
    python3 -c 'import sqlite3, sys; print(*sqlite3.connect(sys.argv[1]).execute("PRAGMA integrity_check").fetchone())' "$REPERTOIRE_HOME/repertoire.db"`;
  // The data folder is a real file system of 24 MiB.
  const mounts = ['--dev-bind', '/', '/', '--size', String(24 * 2 ** 20), '--tmpfs', home];
  const variables = {
    REPERTOIRE_HOME: home,
    NODE: process.execPath,
    CLI: join(ROOT, 'out/repertoire.cjs'),
    PROGRAM: path,
  };
  const { stdout } = spawnSync('bwrap', [...mounts, 'bash', '-c', script], {
    cwd: workdir,
    env: { ...CLEAN_ENV, ...variables },
    encoding: 'utf8',
  });
  const [reply, ...rest] = stdout.trim().split('\n');
  expect(JSON.parse(reply)).toMatchObject({ code: 'storage', error: expect.stringContaining('disk is full') });
  expect(rest).toEqual(['1', 'a', '0', 'ok']);
  expect(logOf({ workdir })).toEqual(['a', 'b']);
});

test('a key reaches neither the journal nor the terminal, by whichever way it comes into a run', async () => {
  const mock = await startMockProvider([`It is ${MOCK_KEY}.`, { status: 400, message: `Bad key ${MOCK_KEY}` }]);
  onTestFinished(mock.close);
  const options = { home: tempFolder(), cwd: tempFolder({ '.env': MOCK_KEY }), env: mock.env('openai') };
  const program = python(
    'leaky',
    'print(task, read_text(".env"), bash("cat .env; env"), llm("Say it"))',
    'print(ask_user("Which?"), wait_for_signal("go"))',
    'write(".env", "gone")',
    'llm("Again")',
  );
  const replies = [
    await runCli(['run', programPath(program), '--task', 'Go', '--allow', 'command', '--json'], options),
  ];
  const id = replies[0].json.run_id;
  for (const args of [
    ['answer', id, JSON.stringify(MOCK_KEY)],
    ['answer', id, '"this"'],
    ['signal', id, 'go', JSON.stringify({ [MOCK_KEY]: MOCK_KEY })],
    ['signal', id, 'go'],
    ['answer', id, 'once'],
    ['export', id],
  ]) {
    replies.push(await runCli(['runs', ...args], options));
  }
  expect(replies.map(({ exit }) => exit)).toEqual([3, 1, 3, 1, 3, 1, 0]);
  expect(replies[4].stdout).toContain('-[redacted]');
  expect(JSON.stringify(replies)).not.toContain(MOCK_KEY);
  const files = readdirSync(options.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const holders = files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(MOCK_KEY));
  // Undo has to give the .env file back as it was.
  expect(holders.map(({ parentPath }) => parentPath)).toEqual([packsIn(options.home)]);
});
