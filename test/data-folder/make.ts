// Keeps the data folders of this version: npx vitest run --config test/data-folder/vitest.config.ts
// An archive stands for what a release wrote, so one that exists is never made again.

import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { outcomeRequest } from '#shared/contract/outcomes';
import { triggerRequest } from '#shared/contract/triggers';
import { version } from '../../package.json';
import { catalogHost, idsOf, within } from '../catalog';
import { tempFolder } from '../files';
import { startMockProvider } from '../mock-provider';
import { append, call, colossus, python } from '../programs';
import { settle } from '../runs';
import { register, step } from '../workflows';
import { keptVersions, pack } from './archive';
import { leaveWaiting } from './waiting';

const CHECKOUT = {
  ...python('greeter', 'write("log.txt", "greeter\\n", "append")', 'return task + ", " + ask_user("Name?")'),
  ...colossus('sender', [step.tool('send', 'bash', { command: 'sleep 600', timeout: 50 }), call('note', 'noter')]),
  ...colossus('stranger', [step.emit('out')]),
};

test.skipIf(keptVersions().includes(version))(`the data folder of ${version} is kept`, async () => {
  const root = tempFolder({ ...within('checkout', CHECKOUT), 'work/log.txt': '' });
  const workdir = join(root, 'work');
  const model = await startMockProvider(['Try noter.']);
  onTestFinished(model.close);
  const host = catalogHost({ home: join(root, 'home'), env: model.env() });

  await register(host, String(colossus('noter', [append('noter')])['noter.yaml']));
  await host.sources.bindFolder({ path: join(root, 'checkout') });
  await host.sources.authorize(await idsOf(host, 'greeter', 'sender'));
  await host.catalog.favorite({ name: 'greeter', favorite: true });

  const { id } = await host.chats.create();
  await host.chats.send({ id, text: 'What takes notes?' });
  const reply = async () => (await host.chats.show({ id })).messages.at(-1);
  await expect.poll(reply, { timeout: 120_000 }).toMatchObject({ text: 'Try noter.', streaming: false });
  const form = await host.chats.openForm({ id, program: { name: 'noter' } });
  const { runId } = await host.chats.submitForm({ id, messageId: form.id, input: {}, workdir });
  await host.runs.settled(runId);
  await settle(host, host.runs.consent({ id: runId, decision: 'always' }));
  await host.outcomes.record(outcomeRequest.parse({ runId, verdict: 'positive', source: 'fixture' }));

  for (const name of ['greeter', 'sender']) {
    const request = { program: { name }, input: { task: 'Hello' }, workdir };
    await settle(host, host.runs.start({ ...request, allow: ['write', 'command'] }));
  }
  const rule = { kind: 'schedule', timing: { kind: 'cron', expression: '0 9 * * 1', timezone: 'Europe/Paris' } };
  await host.triggers.save(triggerRequest.parse({ id: 'weekly', program: 'noter', rule, workdir, allow: ['write'] }));
  expect((await host.runs.list({})).map(({ status }) => status)).toEqual(['uncertain', 'waiting', 'completed']);
  await host.close();

  pack(root, version);
});

test.skipIf(keptVersions('waiting').includes(version))(`the waiting runs of ${version} are kept`, async () => {
  pack(await leaveWaiting(), version, 'waiting');
});
