import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '#host/host';
import type { Run } from '#shared/contract/runs';
import type { Json } from '#shared/json';
import { colossus } from './programs';
import { requestFor } from './runs';
import { step } from './workflows';

let steps = 0;

export const use = (tool: string, args: Json) => step.tool(`step${++steps}`, tool, args);

export const sh = (command: string) => use('bash', { command, timeout: 600_000 });

/** Shell text that goes on once the test has made this file, in a folder that is never recorded. */
export const until = (name: string) => `while [ ! -e node_modules/${name} ]; do sleep 0.02; done`;

export const requestIn = (workdir: string, ...work: Json[]) =>
  requestFor(colossus('work', work), { workdir, input: {}, allow: ['write', 'command'] });

export const startIn = ({ runs }: Pick<Host, 'runs'>, workdir: string, ...work: Json[]) =>
  runs.start(requestIn(workdir, ...work));

export const runIn = async (host: Pick<Host, 'runs'>, workdir: string, ...work: Json[]) =>
  host.runs.settled((await startIn(host, workdir, ...work)).id);

/** A line for each change, with whatever is known to stand in the way of its undo. */
export const changesOf = async ({ changes }: Pick<Host, 'changes'>, { id }: Pick<Run, 'id'>) =>
  (await changes.list({ id })).map(({ change, from, path, obstacle }) =>
    [change, from, path, obstacle && `(${obstacle.code})`].filter(Boolean).join(' '),
  );

export const textIn = (folder: string, path: string) => readFileSync(join(folder, path), 'utf8');
