import { expect, test } from 'vitest';
import { append, colossus, hold, python } from '../programs';
import { failsWith, logOf, runOf, settle } from '../runs';
import type { Open } from './engine';

const TWO_WRITES = colossus('writer', [append('a'), append('b')]);

export function consent(open: Open) {
  test('"once" allows exactly the effect that was shown', async () => {
    const host = await open();
    const run = await runOf(host, TWO_WRITES);
    const asked = { kind: 'consent', ability: 'write', preview: { kind: 'diff', text: expect.stringContaining('+a') } };
    expect(run).toMatchObject({ status: 'waiting', waits: [asked] });
    expect(await host.runs.inbox()).toEqual(run.waits);
    expect(logOf(run)).toEqual([]);

    const next = await settle(host, host.runs.consent({ id: run.id, decision: 'once' }));
    expect(next).toMatchObject({ status: 'waiting', waits: [{ kind: 'consent', key: 'b' }] });
    expect(logOf(run)).toEqual(['a']);
  });

  test('"run" covers that ability for this run only', async () => {
    const host = await open();
    const program = colossus('writer', [append('a'), append('b'), hold('c')]);
    const { id } = await runOf(host, program);
    const run = await settle(host, host.runs.consent({ id, decision: 'run' }));
    expect(run.waits).toMatchObject([{ ability: 'command', preview: { text: expect.stringContaining('echo c') } }]);
    expect(logOf(run)).toEqual(['a', 'b']);
    expect((await runOf(host, program)).waits).toMatchObject([{ ability: 'write' }]);
    expect(await host.runs.grants()).toEqual([]);
  });

  test('"always" covers later runs of the same bytes, until it is withdrawn', async () => {
    const host = await open();
    const { id, digest } = await runOf(host, TWO_WRITES);
    expect((await settle(host, host.runs.consent({ id, decision: 'always' }))).status).toBe('completed');
    expect((await runOf(host, TWO_WRITES)).status).toBe('completed');
    expect((await runOf(host, colossus('writer', [append('changed')]))).status).toBe('waiting');

    const grants = await host.runs.grants();
    expect(grants).toMatchObject([{ program: 'writer', digest, ability: 'write' }]);
    await host.runs.withdrawGrant({ id: grants[0]?.id ?? '' });
    expect((await runOf(host, TWO_WRITES)).status).toBe('waiting');
  });

  test('"deny" fails the call and changes nothing', async () => {
    const host = await open();
    const { id } = await runOf(host, TWO_WRITES);
    const run = await settle(host, host.runs.consent({ id, decision: 'deny' }));
    expect(run).toMatchObject({ status: 'failed', error: { code: 'denied' } });
    expect(logOf(run)).toEqual([]);
  });

  test('a double click is one decision, and a different second one is refused', async () => {
    const host = await open();
    const { id } = await runOf(host, TWO_WRITES);
    await Promise.all([1, 2].map(() => host.runs.consent({ id, key: 'a', decision: 'once' })));
    const run = await host.runs.settled(id);
    await failsWith(host.runs.consent({ id, key: 'a', decision: 'deny' }), 'not_waiting');
    expect(run.waits).toMatchObject([{ key: 'b' }]);
    expect(logOf(run)).toEqual(['a']);
  });

  test('no grant reaches past the abilities that the program declares', async () => {
    const program = python(
      'reader',
      'read_text("hold")',
      'return read_text.__globals__["data_tool"]("write", file_path="log.txt", content="a\\n")',
    );
    const run = await runOf(await open(), program, { allow: ['write', 'command'] });
    expect(run).toMatchObject({ status: 'failed', error: { message: expect.stringContaining('does not declare') } });
    expect(logOf(run)).toEqual([]);
  });
}
