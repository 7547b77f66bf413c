import { closeSync, fsyncSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '#host/host';
import type { StartRequest } from '#shared/contract/runs';
import { command } from '../support/commands';
import { type Contender, faster, interleave, type Result, timed, within } from '../support/measure';
import { installPeers, PEERS_PYTHON, startPostgres } from '../support/peers';
import { appendsInPython, appendsInYaml, withHost } from '../support/programs';
import { scratchFolder } from '../support/scratch';

const COUNT = 1000;

/** A time counts only if the work was done, and done once. */
function checked(appendIn: (folder: string) => Promise<number>): Contender {
  return async () => {
    const folder = scratchFolder();
    const ms = await appendIn(folder);
    if (readFileSync(join(folder, 'log.txt'), 'utf8') !== 'line\n'.repeat(COUNT)) throw new Error('Wrong lines.');
    return ms;
  };
}

const ours = ({ runs }: Host, request: StartRequest): Contender =>
  checked((workdir) => timed(async () => runs.settled((await runs.start({ ...request, workdir })).id)));

const peer = (script: string, ...args: string[]): Contender =>
  checked(async (folder) =>
    Number(await command([PEERS_PYTHON, `bench/peers/${script}`, folder, `${COUNT}`, ...args])),
  );

function appendBare(folder: string): void {
  for (let line = 0; line < COUNT; line++) {
    const file = openSync(join(folder, 'log.txt'), 'a');
    writeSync(file, 'line\n');
    fsyncSync(file);
    closeSync(file);
  }
}

export async function effects(): Promise<Result[]> {
  await installPeers();
  const postgres = await startPostgres();
  const { yaml, python, langGraph, dbos, bare } = await withHost((host) =>
    interleave({
      yaml: ours(host, appendsInYaml(COUNT / 25, 25)),
      langGraph: peer('on_langgraph.py'),
      python: ours(host, appendsInPython(COUNT)),
      dbos: peer('on_dbos.py', postgres.url),
      bare: checked((folder) => timed(() => appendBare(folder))),
    }),
  ).finally(postgres.stop);
  return [
    faster('1,000 durable effects in sequence', yaml, ['LangGraph on SQLite', langGraph], 3),
    faster('The same', yaml, ['DBOS on PostgreSQL', dbos], 3),
    within('The same', yaml, ['the appends alone', bare], 4),
    faster('The same from a Python program', python, ['LangGraph on SQLite', langGraph], 3),
  ];
}
