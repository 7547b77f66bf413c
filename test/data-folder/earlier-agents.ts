import { python } from '../programs';
import type { WaitingRun } from './waiting-runs';

// Agents have since learnt to do otherwise in each of these, so no later version can leave such a run. The archive was
// made by the last commit before that, with the warehouse as its MCP server.

const calling = (name: string, args: object | string) => ({ toolCalls: [{ name, arguments: args }] });
const TOO_LONG = {
  status: 400,
  code: 'context_length_exceeded',
  message: 'The maximum context length is 4096 tokens.',
};
const WRITE_AND_ASK = ['write("log.txt", "went on\\n", "append")', 'return [result, ask_user("Name?")]'];

export const EARLIER_AGENTS: Record<string, WaitingRun> = {
  'caught-overflow': {
    files: python(
      'catcher',
      'def report() -> str:',
      '    return "line\\n" * 9000',
      'try:',
      '    result = agent("Read the report.", tools=[report])',
      'except Exception as error:',
      '    result = error.code',
      ...WRITE_AND_ASK,
    ),
    allow: ['write', 'model'],
    before: [calling('report', {}), TOO_LONG],
    waits: ['question'],
    log: ['went on'],
    output: ['model_context', 'Ada'],
  },
  'refused-sloppy-arguments': {
    files: python(
      'strict',
      'def order(count: int = 1) -> str:',
      '    return write("log.txt", f"ordered {count}\\n", "append")',
      'result = agent("Order five.", tools=[order])',
      ...WRITE_AND_ASK,
    ),
    allow: ['write', 'model'],
    before: [calling('order', { count: '5' }), calling('order', { count: 5 }), 'Ordered.'],
    waits: ['question'],
    log: ['ordered 5', 'went on'],
    output: ['Ordered.', 'Ada'],
  },
  'one-of-many-tools': {
    files: python('stocker', 'return agent("Check shelf 99, then report.")'),
    allow: ['network', 'model'],
    before: [calling('mcp__warehouse__shelf_99', {}), calling('bash', { command: 'echo reported >> log.txt' })],
    waits: ['consent'],
    after: ['Reported.'],
    recalls: ['{\\"ok\\":true}'],
    log: ['reported'],
    output: 'Reported.',
  },
};
