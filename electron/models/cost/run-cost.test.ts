import { join } from 'node:path';
import { expect, test } from 'vitest';
import { template } from '#shared/formats/oaf/template';
import { tempFolder } from '#test/files';
import { FOREVER } from '#test/mock-provider';
import { hostWithModel } from '#test/mock-provider-fixture';

test('a run that is cancelled in the middle of a reply has an unknown cost', async () => {
  const { host } = await hostWithModel([{ text: 'Once', hold: FOREVER }], { provider: 'openai' });
  const workdir = tempFolder(Object.fromEntries(template('shorten').files));
  host.events.subscribe((event) => event.kind === 'text' && event.text === 'Once' && host.runs.cancel(event));
  const program = { path: join(workdir, 'shorten.oaf') };
  const run = await host.runs.settled((await host.runs.start({ program, input: { text: 'Long' }, workdir })).id);
  expect(run).toMatchObject({ status: 'cancelled', usage: { costUsd: null } });
  const { groups } = await host.outcomes.compare({ program: run.program });
  expect(groups).toMatchObject([{ costUsd: undefined, unknownCosts: 1 }]);
});
