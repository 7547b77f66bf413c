import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { networkEnvironment } from '#host/network/variables';
import { git } from '../catalog';
import { CLEAN_ENV, ROOT } from '../environment';
import { tempFolder, writeFiles } from '../files';

/** These install packages and build, which on a cold cache takes minutes. */
export const SLOW = 900_000;

/**
 * With no display, the app opens no window on Linux. The test runner's NODE_ENV would change what is built, and npm may
 * need the developer's proxy.
 */
const ENV = {
  ...CLEAN_ENV,
  ...networkEnvironment(process.env),
  NODE_ENV: undefined,
  DISPLAY: undefined,
  WAYLAND_DISPLAY: undefined,
};

export const NPM_FLAGS = ['--prefer-offline', '--no-audit', '--no-fund'];

export async function execute([command, ...args]: string[], cwd: string, env = {}) {
  const running = promisify(execFile)(command, args, { cwd, env: { ...ENV, ...env } });
  const { stdout } = await running.catch((error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)));
  return stdout;
}

/** The working tree, changes included, as a repository of its own: building there leaves out/ and dist/ alone. */
export function copyWorkingTree(folder: string) {
  mkdirSync(folder);
  git(folder, 'init', '--quiet');
  git(folder, '--work-tree', ROOT, 'add', '--all');
  git(folder, 'commit', '--quiet', '--message', 'The working tree');
  git(folder, 'reset', '--quiet', '--hard');
}

/** Starts a command that serves the app, and gives the address that it prints. */
export async function startApp([command, ...args]: string[], home: string) {
  const app = spawn(command, args, { env: { ...ENV, REPERTOIRE_HOME: home }, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(app, 'exit');
  onTestFinished(async () => void (app.kill() && (await exited)));
  for await (const line of createInterface(app.stdout)) {
    const [url] = /http:\/\/127[^\s"]+/.exec(line) ?? [];
    if (url) return { url, exited };
  }
  throw new Error(`${command} ended without serving the app.`);
}

/** It uses parts of the guest that are loaded on demand, and so are files of their own. */
const PRICE = {
  'price.program.ts': `import { readText } from 'repertoire/program';
    /** Show a price. */
    export default async ({ file }: { file: string }) => Number(await readText(file)).toLocaleString('de-DE');`,
  'price.test.ts': `import { expect, mock, test } from 'repertoire/test';
    import price from './price.program';
    test('has a comma', async () => {
      mock.readText('1.5');
      expect(await price({ file: 'a' })).toBe('1,5');
    });`,
  'price.txt': '1234.5',
};

/** Takes a TypeScript program through the gate, with no Python, Git, npm or sandbox to be found. */
async function expectTypeScriptWithNodeAlone(repertoire: string[], home: string, cwd: string) {
  const PATH = tempFolder();
  symlinkSync(process.execPath, join(PATH, 'node'));
  const run = (...args: string[]) => execute([...repertoire, ...args], cwd, { REPERTOIRE_HOME: home, PATH });
  await run('workflows', 'new', 'price', '--format', 'typescript');
  await run('workflows', 'test', 'price.program.ts');
  writeFiles(cwd, PRICE);
  await run('workflows', 'publish', 'price.program.ts');
  expect(await run('run', 'price', '--task', 'price.txt')).toBe('1.234,5\n');
}

/** What every installation must do, from any folder: serve the UI, run programs, and find its other files. */
export async function expectWorkingInstallation(...repertoire: string[]) {
  const home = tempFolder();
  const { url } = await startApp([...repertoire, 'serve'], home);
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
  expect((await fetch(new URL(script, url))).headers.get('content-type')).toContain('javascript');

  const cwd = tempFolder({ 'orders.csv': 'id,total\n1,9.50\n2,12.00\n' });
  const run = (...args: string[]) => execute([...repertoire, ...args], cwd, { REPERTOIRE_HOME: home });
  expect(await run('run', 'csv_check', '--task', 'orders.csv')).toContain('2 rows, 2 columns');
  expect(await run('run', 'disk_usage')).toContain('in 1 file.');
  await run('workflows', 'new', 'sketch', '--format', 'oaf');
  expect(await run('oaf', 'compile', 'sketch.oaf', '--target', 'langgraph')).toContain('StateGraph');

  // A source this large goes to the validator's thread, which starts from files of its own.
  const websocket = new WebSocket(url.replace('http', 'ws').replace('#', 'rpc?'));
  onTestFinished(() => websocket.close());
  const { authoring, language } = createORPCClient(new RPCLink({ websocket }));
  const unsaved = { 'sketch.oaf': `${'\n'.repeat(50_000)}}` };
  const { diagnostics } = await authoring.validate({ path: join(cwd, 'sketch.oaf'), unsaved });
  expect(diagnostics).toMatchObject([{ severity: 'error', line: 50_001 }]);

  await expectTypeScriptWithNodeAlone(repertoire, home, cwd);
  // The editor's one complaint shows that it has the declarations of our library, the language and the web.
  const mistaken = `${PRICE['price.program.ts']}\nreadText([new URL('a:')].length);`;
  const edited = { path: join(cwd, 'price.program.ts'), unsaved: { 'price.program.ts': mistaken } };
  expect(await language.problems(edited)).toMatchObject([{ line: 4, message: expect.stringContaining("'number'") }]);
}
