import { join } from 'node:path';
import { expect } from 'vitest';
import type { Host } from '#host/host';
import { triggerRequest } from '#shared/contract/triggers';
import { finish, idsOf, within } from '../catalog';
import { writeFiles } from '../files';
import { call, colossus, python } from '../programs';
import { settle } from '../runs';
import { step } from '../workflows';

// Each of these is edited after it was pinned, so the bytes that must run are nowhere but in the data folder.

const BYTES = Uint8Array.from({ length: 256 }, (_, byte) => byte);

const seal = (edition: string) => ({
  ...python('seal', `return "${edition} seal"`),
  'seal/empty.txt': '',
  'seal/seal.bin': BYTES.toReversed(),
});

const STAMP = {
  ...python('stamp'),
  'stamp/steps/work.py': `from openprogram.programs.workflow.ask_user import ask_user
from workflows.seal import seal

def work(task):
    paths = ["empty.txt", "logo.bin", "../seal/empty.txt", "../seal/seal.bin"]
    return [seal(task), ask_user("Name?"), *(open(path, "rb").read().hex() for path in paths)]
`,
  'stamp/empty.txt': '',
  'stamp/logo.bin': BYTES,
  'stamp/tests/test_workflow.py': 'from workflows.stamp import stamp\n\ndef test_it():\n    assert callable(stamp)\n',
};

const nightly = (edition: string) => ({
  ...colossus('nightly', [step.emit('own', edition), call('inner', 'chore')]),
  ...colossus('chore', [step.emit('said', edition)]),
});

const startStamp = (host: Host, root: string) =>
  settle(host, host.runs.start({ program: { name: 'stamp' }, input: { task: 'Go' }, workdir: join(root, 'work') }));

/** Publishes a program with a dependency and leaves a run of it waiting, and saves a trigger that has never fired. */
export async function pinPrograms(host: Host, root: string) {
  const checkout = join(root, 'checkout');
  writeFiles(root, { ...within('checkout', { ...seal('first'), ...nightly('first') }), ...within('drafts', STAMP) });
  await host.sources.bindFolder({ path: checkout });
  await host.sources.authorize(await idsOf(host, 'seal', 'nightly', 'chore'));
  await finish(host.authoring.publish({ path: join(root, 'drafts/stamp') }));
  const rule = { kind: 'schedule', timing: { kind: 'cron', expression: '0 3 * * *', timezone: 'UTC' } };
  await host.triggers.save(
    triggerRequest.parse({ id: 'night', program: 'nightly', rule, workdir: join(root, 'work') }),
  );
  writeFiles(checkout, { ...seal('second'), ...nightly('second') });
  expect((await startStamp(host, root)).status).toBe('waiting');
}

/** Call when all other runs have ended. */
export async function runPinnedPrograms(host: Host, root: string) {
  const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');
  const stamped = ['first seal', 'Ada', '', hex(BYTES), '', hex(BYTES.toReversed())];
  const answer = async ({ id }: { id: string }) => (await settle(host, host.runs.answer({ id, answer: 'Ada' }))).output;
  const [waiting] = await host.runs.list({ program: 'stamp' });
  expect(await answer(waiting)).toEqual(stamped);

  // Deleting runs frees the snapshots that nothing else holds.
  const roots = (await host.runs.list({})).filter(({ parentId }) => !parentId);
  await host.runs.remove({ ids: roots.map(({ id }) => id) });
  expect(await answer(await startStamp(host, root))).toEqual(stamped);
  const { runId = '' } = await host.triggers.runNow({ id: 'night' });
  expect((await host.runs.settled(runId)).output).toMatchObject({
    own: 'first',
    inner: { outputs: { said: 'first' } },
  });
}
