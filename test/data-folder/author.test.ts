// In version 0.1.0 the author agent was a Python package. Its command left these runs: `create Shout --review` after
// one repair, `revise call Whisper --review`, and `create Yell`, stopped while the model repaired its first reply.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageReply } from '../author';
import { hostWithModel } from '../mock-provider-fixture';
import { settle } from '../runs';
import { unpack } from './archive';

test('the author runs that 0.1.0 left are reviewed and finished, with no request repeated', async () => {
  const { host, mock } = await hostWithModel([packageReply('yell')], { home: join(unpack('0.1.0', 'author'), 'home') });
  const [yell, whisper, , shout] = await host.runs.list({});

  for (const [{ id }, name] of [
    [shout, 'shout'],
    [whisper, 'call'],
  ] as const) {
    const { key, ...review } = await host.author.review({ id });
    expect(review).toMatchObject({ name, isOvertaken: false });
    const { output, error } = await settle(host, host.runs.consent({ id, key, decision: 'once' }));
    expect({ output, error }).toMatchObject({ output: { workflow_id: name }, error: undefined });
  }
  expect(mock.requests).toEqual([]);

  // A person asked for it, so it does not wait for consent as a program's draft would.
  expect(await settle(host, host.runs.resume({ id: yell.id }))).toMatchObject({ output: { workflow_id: 'yell' } });
  expect(mock.requests).toHaveLength(1);
});
