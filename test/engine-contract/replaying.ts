import { expect, test } from 'vitest';
import { python } from '../programs';
import { logOf, runOf, settle } from '../runs';
import type { Open } from './engine';

// The sandbox gives each process its own random bytes.
const DICE = 'open("/dev/urandom", "rb").read(16).hex()';

export function replaying(open: Open) {
  test('a program that does not replay as it ran is interrupted with what differed, and can be cancelled', async () => {
    const host = await open();
    const program = python('dice', `write("log.txt", ${DICE} + "\\n", "append")`, 'return ask_user("More?")');
    const first = await runOf(host, program, { allow: ['write'] });
    await settle(host, host.runs.cancel({ id: first.id }));
    // A re-run replays the first step in a new process, on either engine.
    const run = await settle(host, host.runs.rerun({ id: first.id, fromStep: 2, allow: ['write'] }));
    const [line] = logOf(run);
    const message = expect.stringContaining('step 1 (write log.txt) has other arguments');
    const trace = expect.stringContaining(`content\nwas: "${line}\\n"\nnow: "`);
    expect(run).toMatchObject({ status: 'interrupted', error: { code: 'diverged', message, trace }, stepCount: 1 });

    const resumed = await settle(host, host.runs.resume({ id: run.id }));
    expect(resumed).toMatchObject({ status: 'interrupted', error: { code: 'diverged' } });
    expect(resumed.error?.trace).not.toBe(run.error?.trace);
    expect((await settle(host, host.runs.cancel({ id: run.id }))).status).toBe('cancelled');
    expect(logOf(run)).toEqual([line]);
  });
}
