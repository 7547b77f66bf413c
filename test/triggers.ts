import { createHmac } from 'node:crypto';
import { onTestFinished, vi } from 'vitest';
import type { HostOptions } from '#host/host';
import type { TriggerRequest } from '#shared/contract/triggers';
import { catalogHost } from './catalog';
import { tempFolder } from './files';
import { colossusFile, from, register, step } from './workflows';

/** Each listener takes a free port, so that no test meets another program on the usual one. */
export const FREE_PORT = { REPERTOIRE_WEBHOOK_BIND: '127.0.0.1:0' };

/** A program that answers with its input, under `got`. */
export const echoFile = (name = 'echo', more = {}, steps = [step.emit('got', from('/inputs'))]) =>
  colossusFile(steps, { metadata: { name, version: '1', description: name }, ...more });

/** A host with no starters and the program `echo` published. */
export async function triggerHost({ env, ...options }: Partial<HostOptions> = {}) {
  const host = catalogHost({ ...options, env: { ...FREE_PORT, ...env } });
  if (!options.home) await register(host, echoFile());
  const workdir = tempFolder();
  return {
    ...host,
    workdir,
    add: (rule: TriggerRequest['rule'], more: Partial<TriggerRequest> = {}) =>
      host.triggers.save({ id: 'a', program: 'echo', workdir, rule, ...more }),
    /** Newest first. */
    outcomes: async (kind: TriggerRequest['rule']['kind'], id = 'a') =>
      (await host.triggers.show({ kind, id })).history.map(({ outcome }) => outcome),
  };
}

/** Sets the clock, which then runs on, and gives the function that moves it as a computer's sleep does. */
export function fakeClock(start: string) {
  vi.useFakeTimers({ now: new Date(start), shouldAdvanceTime: true, toFake: ['Date', 'setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  return async (time: string | number) => {
    vi.setSystemTime(new Date(time));
    await vi.advanceTimersByTimeAsync(30_000);
  };
}

export function signed(secret: string, deliveryId: string, body = '{"n": 1}', timestamp = new Date().toISOString()) {
  const signature = createHmac('sha256', secret).update(`${timestamp}\n${deliveryId}\n${body}`).digest('hex');
  return { deliveryId, timestamp, signature, body: Buffer.from(body), headers: {} };
}

export async function post(
  url: string,
  { deliveryId, timestamp, signature, body, headers }: ReturnType<typeof signed>,
) {
  const response = await fetch(url, {
    method: 'POST',
    body,
    headers: {
      'x-colossus-delivery-id': Buffer.from(deliveryId).toString('latin1'),
      'x-colossus-timestamp': timestamp,
      'x-colossus-signature': signature,
      ...headers,
    },
  });
  return { http: response.status, ...((await response.json()) as { run_id: string; code?: string }) };
}
