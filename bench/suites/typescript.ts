import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Host } from '#host/host';
import { type App, withApp } from '../support/app';
import { command, repertoire } from '../support/commands';
import { interleave, type Result, timed, under, within } from '../support/measure';
import { requestFor, withHost } from '../support/programs';
import { scratchFolder } from '../support/scratch';

const AT_ONCE = 100;

const GREET = `/** Greet someone. */
export default async function ({ name = 'Ada' }: { name?: string }) {
  return { greeting: 'Hello, ' + name };
}
`;

const HELD = `import { connection } from 'repertoire/program';

/** Wait for a reply. */
export default async function () {
  return (await connection('holder').fetch('/')).text();
}
`;

function save(name: string, text: string): string {
  const file = `${name}.program.ts`;
  return join(scratchFolder({ [file]: text }), file);
}

async function wholeProcess(): Promise<Result> {
  const [home, path] = [scratchFolder(), save('greet', GREET)];
  const { run, node } = await interleave({
    run: () => timed(() => repertoire(home, ['run', path])),
    node: () => timed(() => command([process.execPath, '-e', '0'])),
  });
  return within('`repertoire run` of a small TypeScript program, whole process', run, ['`node -e 0`', node], 6);
}

async function inHost({ runs }: Host): Promise<Result> {
  const request = requestFor(save('greet', GREET), {});
  async function complete(): Promise<void> {
    const { status, error } = await runs.settled((await runs.start(request)).id);
    if (status !== 'completed') throw new Error(`The run is ${status}. ${error?.message ?? ''}`);
  }
  const { run } = await interleave({ run: () => timed(complete) });
  return under('The same from submit to result, in a running host', run, 50, 'ms');
}

/** No request is answered until every program has made its own, so all are alive when memory is measured. */
async function manyAtOnce({ home, client, reaches, probe }: App): Promise<Result> {
  const held: ServerResponse[] = [];
  const server = createServer();
  const allArrived = new Promise<void>((resolve) =>
    server.on('request', (_request, response) => held.push(response) === AT_ONCE && resolve()),
  );
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await repertoire(home, ['connections', 'add', 'holder', '--url', url, '--auth', 'none']);
  const request = { ...requestFor(save('held', HELD), {}), allow: ['network' as const] };
  const runs = await Promise.all(Array.from({ length: AT_ONCE }, () => client.runs.start(request)));
  await allArrived;
  const { residentBytes } = await probe('report');
  for (const response of held) response.end();
  for (const { id } of runs) await reaches(id, 'completed');
  server.close();
  return under('Host memory with 100 TypeScript programs running', residentBytes / 2 ** 20, 1024, 'MiB');
}

export async function typescript(): Promise<Result[]> {
  const roomForAll = { REPERTOIRE_MAX_RUNS: String(AT_ONCE) };
  return [await wholeProcess(), await withHost(inHost), await withApp(manyAtOnce, undefined, roomForAll)];
}
