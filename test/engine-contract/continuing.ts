import { expect, test } from 'vitest';
import { continued, fix, GRANTS, holdsOf } from '../continuing';
import { writeFiles } from '../files';
import { python, typescript } from '../programs';
import { failsWith, logOf, runOf, settle } from '../runs';
import type { Open } from './engine';

const sample = (body: string) => typescript('sample', body);

export function continuing(open: Open) {
  test('fixed code goes on from where the run failed, sees what others changed, and matches every earlier try', async () => {
    const host = await open();
    const start = "await write('n', '1'); await write('n', (await readText('n')) + '1'); await log('a');";
    const first = await runOf(host, sample(`${start} await readText('hold'); throw new Error('A bug');`), GRANTS);
    await fix(host, first, sample(`${start} await log('b'); throw new Error('Another');`));
    const plan = await host.continuing.plan({ id: first.id });
    expect(plan).toMatchObject({
      reused: { length: 4 },
      next: [{ label: 'write log.txt', isEffect: true }],
      unmatched: [],
    });
    const second = await continued(host, first);
    expect(second).toMatchObject({ status: 'failed', continues: first.id, reused: { count: 4 } });

    writeFiles(first.workdir, { hold: 'edited' });
    const third = await continued(host, first, sample(`${start} await log('b'); return readText('hold');`));
    expect(third).toMatchObject({ status: 'completed', output: 'edited', reused: { count: 5 } });
    expect(logOf(third)).toEqual(['a', 'b']);
  });

  test('a diverged run ends when it is continued, so that nobody can resume it into the same effects', async () => {
    const host = await open();
    const dice = 'open("/dev/urandom", "rb").read(16).hex()';
    const program = (line: string) =>
      python('dice', `write("log.txt", ${line} + "\\n", "append")`, 'return ask_user("More?")');
    const first = await runOf(host, program(dice), GRANTS);
    await failsWith(host.continuing.start({ id: first.id }), 'not_continuable');
    await settle(host, host.runs.cancel(first));
    const diverged = await settle(host, host.runs.rerun({ id: first.id, fromStep: 2, ...GRANTS }));
    expect(diverged).toMatchObject({ status: 'interrupted', error: { code: 'diverged' } });

    const run = await continued(host, { id: diverged.id }, program('"six"'));
    expect(holdsOf(run)).toEqual(['unmatched']);
    expect(await settle(host, host.runs.resume(diverged))).toMatchObject({ status: 'cancelled' });
    expect(await host.runs.interrupted()).toEqual([]);
    expect(logOf(run)).toHaveLength(1);
  });
}
