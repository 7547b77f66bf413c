import { expect, onTestFinished } from 'vitest';
import type { Host } from '#host/host';
import { tempFolder } from './files';
import { startWarehouse } from './mcp-warehouse';
import { FOREVER, type MockRequest, startMockProvider } from './mock-provider';
import { contextWindow } from './mock-provider/rules/context';
import { appending, python } from './programs';
import { logOf, programPath, timeline } from './runs';

const ROUNDS = 6;

/** The requests during which the agent is killed: the one after its search, its first summary, and the one after that. */
const MOMENTS = ['You can now call', 'Summarize all of this', '<notes>'];

/** An agent that searches for tools, writes, and outgrows its model. `kill` ends the process that runs it. */
export async function killedAgent(kill: () => Promise<unknown>) {
  const rounds = Array.from({ length: ROUNDS }, (_, round) => [
    { name: 'search_tools', arguments: { query: 'order' } },
    { name: 'mcp__warehouse__order', arguments: { item: String(round) } },
    { name: 'write', arguments: appending(`round ${round}`) },
    { name: 'read', arguments: { file_path: 'part.txt' } },
  ]);
  const moments = [...MOMENTS];
  const cutShort: number[] = [];
  function reply({ raw, body }: MockRequest) {
    if (moments[0] && raw.includes(moments[0])) {
      moments.shift();
      cutShort.push(mock.requests.length - 1);
      void kill();
      return { text: 'So far', hold: FOREVER };
    }
    if (!body.tools) return 'Nothing has been done yet.';
    const toolCalls = rounds.shift();
    return toolCalls ? { text: 'Let me think. '.repeat(120), toolCalls } : 'All done.';
  }
  const mock = await startMockProvider(reply, { rules: [contextWindow(5_000)] });
  onTestFinished(mock.close);
  const { server, calls } = await startWarehouse();
  const workdir = tempFolder({ 'part.txt': 'Sixteen letters.\n'.repeat(1_000) });

  async function expectEachEffectOnce(host: Host, id: string) {
    expect(await host.runs.show({ id })).toMatchObject({
      status: 'completed',
      output: 'All done.',
      warnings: [expect.stringMatching(/denies "bsah".*Did you mean "bash"/)],
    });
    const numbers = Array.from({ length: ROUNDS }, (_, round) => round);
    expect(logOf({ workdir })).toEqual(numbers.map((round) => `round ${round}`));
    expect(calls.map((call) => call.arguments)).toEqual(numbers.map((item) => ({ item })));
    // The replay arrives at the very request that was cut short.
    expect(cutShort.map((at) => mock.requests[at + 1].raw === mock.requests[at].raw)).toEqual(MOMENTS.map(() => true));
    expect(mock.requests.at(-1)?.raw).toMatch(/Done( earlier)?: write/);
    expect(await timeline(host, { id })).toContain('Trim 1 tool result completed');
  }

  const path = programPath(python('buyer', 'return agent("Buy them.", tools_deny=["bsah"])'));
  return { path, workdir, server, env: mock.env(), expectEachEffectOnce };
}
