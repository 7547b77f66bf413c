import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import { expect, onTestFinished, test } from 'vitest';
import { Failure } from '#shared/failure';
import { testHost } from '#test/host';
import { servePort } from './port';

function connect(host) {
  const { port1, port2 } = new MessageChannel();
  servePort(host, port1);
  onTestFinished(() => port2.close());
  return createORPCClient(new RPCLink({ port: port2 }));
}

test('a call crosses a real message port', async () => {
  const host = testHost();
  expect(await connect(host).system.info()).toMatchObject({ dataFolder: host.home, hasFolderDialog: false });
});

test('events arrive in batches, with repeats folded', async () => {
  const host = testHost();
  const batches = await connect(host).system.watch();
  expect((await batches.next()).value).toEqual([]);
  for (const text of ['a', 'ab', 'abc']) host.events.emit({ kind: 'text', id: 'reply', text });
  expect((await batches.next()).value).toEqual([{ kind: 'text', id: 'reply', text: 'abc' }]);
  await batches.return();
});

test('input that the contract refuses never reaches the host', async () => {
  const refused = connect(testHost()).system.openLink({ url: 'file:///etc/passwd' });
  await expect(refused).rejects.toMatchObject({ data: { code: 'bad_request' } });
});

test('a failure keeps its code and trace, also in the middle of a stream', async () => {
  const failure = new Failure('tests_failed', 'One test failed.', { trace: 'assert 1 == 2' });
  const system = {
    doctor: () => Promise.reject(failure),
    async *watch() {
      yield [];
      throw failure;
    },
  };
  const client = connect({ system });
  const expected = { message: 'One test failed.', data: { code: 'tests_failed', trace: 'assert 1 == 2' } };
  await expect(client.system.doctor()).rejects.toMatchObject(expected);
  const stream = await client.system.watch();
  await stream.next();
  await expect(stream.next()).rejects.toMatchObject(expected);
});
