import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../files';
import { type MockReply, startMockProvider } from '../mock-provider';
import { contextWindow } from '../mock-provider/rules/context';
import { appending, oaf } from '../programs';
import { logOf, requestFor, settle, timeline } from '../runs';
import type { Open } from './engine';

const ROUNDS = 8;

export function agents(open: Open) {
  test('an agent reads 136 KB on a small model, and repeats nothing when its host goes in the middle', async () => {
    const rounds = Array.from({ length: ROUNDS }, (_, round) => ({
      text: 'Let me think. '.repeat(80),
      toolCalls: [
        { name: 'write', arguments: appending(`round ${round}`) },
        { name: 'read', arguments: { file_path: 'part.txt' } },
      ],
    }));
    let cut = () => {};
    const hold = new Promise<void>((resolve) => (cut = resolve));
    const summaries: MockReply[] = [{ text: 'So far', hold, cut: 'broken' }];
    const mock = await startMockProvider(
      ({ body }) => (body.tools ? (rounds.shift() ?? 'All read.') : (summaries.shift() ?? 'Some parts are read.')),
      { rules: [contextWindow(4_096)] },
    );
    onTestFinished(mock.close);
    const workdir = tempFolder({ 'part.txt': 'Sixteen letters.\n'.repeat(1_000) });
    const request = requestFor(oaf('reader', ['read', 'write']), { workdir, allow: ['write'] });

    const first = await open({ env: mock.env() });
    const { id } = await first.runs.start(request);
    await expect.poll(() => summaries).toEqual([]);
    await first.close();
    cut();
    const host = await open({ home: first.home, env: mock.env() });
    const run = await settle(host, host.runs.resume({ id }));

    expect(run).toMatchObject({ status: 'completed', output: { reply: 'All read.' } });
    expect(logOf(run)).toEqual(Array.from({ length: ROUNDS }, (_, round) => `round ${round}`));
    const steps = await timeline(host, run);
    expect(steps.filter((step) => step.endsWith('failed'))).toEqual(['Writer failed']);
    expect(steps).toEqual(expect.arrayContaining(['Trim 1 tool result completed', 'Summarize earlier work completed']));
    expect(mock.requests.at(-1)?.raw).toContain('Some parts are read.');
  });
}
