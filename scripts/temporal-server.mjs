// A Temporal development server on loopback, for the tests and the benchmark.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Connection } from '@temporalio/client';
import { findOnPath } from './setup.mjs';

const PREFIX = fileURLToPath(new URL('../.tools/temporal', import.meta.url));
const INSTALL = ['create', '--yes', '--prefix', PREFIX, '--channel', 'conda-forge', 'temporalio-cli'];

/** The `temporal` command: one on PATH, or else conda-forge's, which is installed under .tools. */
export function temporalCommand() {
  const command = findOnPath('temporal') ?? `${PREFIX}/bin/temporal`;
  if (existsSync(command)) return command;
  const { error, status } = spawnSync('micromamba', INSTALL, { stdio: 'inherit' });
  if (existsSync(command)) return command;
  const cause = error ? 'micromamba is not installed' : `micromamba ended with status ${status}`;
  throw new Error(`Temporal's server could not be installed: ${cause}. Put the Temporal CLI, \`temporal\`, on PATH.`);
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Without a `database` file it forgets everything when it stops. `settings` are Temporal's dynamic configuration. */
export async function startTemporal({ database, namespace, settings = {} } = {}) {
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const args = [
    ...['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', port, '--log-level', 'error'],
    ...(database ? ['--db-filename', database] : []),
    ...(namespace ? ['--namespace', namespace] : []),
    ...Object.entries(settings).flatMap(([key, value]) => ['--dynamic-config-value', `${key}=${value}`]),
  ];
  let child;
  let ended;

  async function isReady() {
    const connection = Connection.lazy({ address, interceptors: [] });
    const queue = { namespace: namespace ?? 'default', taskQueue: { name: 'ready' }, taskQueueType: 1 };
    const ready = await connection.workflowService.describeTaskQueue(queue).catch(() => undefined);
    await connection.close();
    return ready !== undefined;
  }

  async function start() {
    let log = '';
    child = spawn(temporalCommand(), args, { stdio: ['ignore', 'ignore', 'pipe'] });
    ended = once(child, 'close');
    child.stderr.on('data', (text) => (log = (log + text).slice(-4_000)));
    while (!(await isReady())) {
      if (child.exitCode !== null) throw new Error(`Temporal did not start:\n${log}`);
      await delay(100);
    }
  }

  async function kill() {
    child.kill('SIGKILL');
    await ended;
  }

  await start();
  return { address, start, kill };
}
