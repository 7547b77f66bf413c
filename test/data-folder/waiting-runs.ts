import { expect } from 'vitest';
import type { Ability } from '#shared/abilities';
import type { Wait } from '#shared/contract/runs';
import type { Json } from '#shared/json';
import type { Files } from '../files';
import type { MockReply } from '../mock-provider';
import { append, appending, appendTask, call, colossus, processOf, python, task } from '../programs';
import { from, stage, step } from '../workflows';

/** A run that one version leaves waiting and a later one finishes. Add to these, but change none that is archived. */
export interface WaitingRun {
  /** The first is the program. */
  files: Files;
  allow: Ability[];
  /** What the model replies before the wait, and after it. */
  before?: MockReply[];
  after?: MockReply[];
  /** How many questions are answered before the one at which it is left. */
  answered?: number;
  waits: Wait['kind'][];
  /** What the first request after the wait must tell the model again. */
  recalls?: string[];
  /** The lines of log.txt at the end, in any order. */
  log: string[];
  output: Json;
  plan?: Json;
  unmetGoals?: Json;
}

const calling = (name: string, args: object): MockReply => ({ toolCalls: [{ name, arguments: args }] });
const logging = (line: string) => calling('write', appending(line));
const json = JSON.stringify;

const IMPORTS = `from openprogram.agentic_programming import agent, decision, route
from openprogram.programs.workflow.goal import goal
from openprogram.programs.workflow.planning import plan_parameters
`;

function program(name: string, ...lines: string[]): Files {
  const files = python(name, ...lines);
  const path = `${name}/steps/work.py`;
  return { ...files, [path]: IMPORTS + files[path] };
}

/** A Python program that sets `result` between two effects, and is left at the question that follows. */
const askingAfter = (name: string, ...lines: string[]) => ({
  files: program(
    name,
    'write("log.txt", "first\\n", "append")',
    ...lines,
    'name = ask_user("Name?")',
    'write("log.txt", "last\\n", "append")',
    'return [result, name]',
  ),
  allow: ['write', 'model'] as Ability[],
  waits: ['question' as const],
  log: ['first', 'last'],
});

const STOCK = [
  'def stock(item: str) -> int:',
  '    """How many are in store."""',
  '    write("log.txt", f"stock {item}\\n", "append")',
  '    return 7',
];

const GOAL_OPENING = [
  json({ choice: 'low' }),
  json({ specification: 'Two notes.', checklist: ['Note one is written', 'Note two is written'] }),
];
const HALF_MET = json({ verdict: 'unmet', reason: 'Note two is missing.', checklist: [true, false] });
const MET = json({ verdict: 'met', reason: 'Both are there.', checklist: [true, true] });

const REFUNDER = askingAfter(
  'refunder',
  'order = 1234567890123456789',
  'result = [str(order), approve("Refund it?", {"order": order}), run_program("leaf", {"order": order})["said"]]',
);

const LEAF = colossus('leaf', [append('leaf'), step.emit('said', 'leaf')]);
const appended = { media_type: 'text/plain; charset=utf-8', text: 'Appended to log.txt.' };
const HOUR_MS = 3_600_000;

/** In Colossus, each item and branch gives its whole scope, with the results of the steps before it. */
function pipelineOutput() {
  const inputs = { task: 'Go' };
  const replied = (output: string) => ({ media_type: 'application/json', text: json({ output }) });
  const start = { draft: replied('A draft.'), lines: ['item 1\n', 'item 2\n'] };
  const each = start.lines.map((item, index) => ({ index, inputs, item, steps: { ...start, add: appended } }));
  const inner = {
    outputs: { asking: appended, sure: { approved: true }, asked: appended },
    run_id: expect.any(String),
    workflow_hash: 'b83360584037eaada2223b9d9706fdd7ec1835766f9fa7a43872fb524e3e4f25',
  };
  const fan = [
    { executions: { 'fan.branch[0]/left': appended }, inputs, steps: { ...start, each, left: appended } },
    { executions: { 'fan.branch[1]/inner': inner }, inputs, steps: { ...start, each, inner } },
  ];
  return { ...start, each, fan, go: { approved: true }, sum: replied('A summary.') };
}

export const WAITING_RUNS: Record<string, WaitingRun> = {
  llm: {
    ...askingAfter('plain', 'result = llm("Name a colour.")'),
    before: ['Teal, or 青緑.'],
    output: ['Teal, or 青緑.', 'Ada'],
  },
  'llm-repaired': {
    ...askingAfter(
      'repaired',
      'shape = {"type": "object", "properties": {"legs": {"type": "integer"}}, "required": ["legs"]}',
      'result = llm("Describe a spider.", response_format=shape)',
    ),
    before: [json({ legs: 'many' }), json({ legs: 8 })],
    output: [{ legs: 8 }, 'Ada'],
  },
  route: {
    ...askingAfter('routed', 'result = route("Which desk?", ["sales", "billing"])'),
    before: ['billing'],
    output: ['billing', 'Ada'],
  },
  decide: {
    ...askingAfter('decided', ...STOCK, 'result = decision.make("What next?", {"rest": 0, "stock": stock})'),
    before: [json({ choice: 'stock', arguments: { item: 'nails' } })],
    log: ['first', 'stock nails', 'last'],
    output: [7, 'Ada'],
  },
  agent: {
    ...askingAfter('worker', ...STOCK, 'result = agent("Count the nails.", tools=["write", stock])'),
    before: [calling('stock', { item: 'nails' }), logging('counted'), 'There are 7.'],
    log: ['first', 'stock nails', 'counted', 'last'],
    output: ['There are 7.', 'Ada'],
  },
  'goal-met': {
    ...askingAfter('achiever', 'result = goal("Write two notes.", tools=["write"])'),
    before: [...GOAL_OPENING, logging('one'), 'One note.', HALF_MET, logging('two'), 'Two notes.', MET],
    log: ['first', 'one', 'two', 'last'],
    output: ['Two notes.', 'Ada'],
  },
  'goal-not-met': {
    ...askingAfter('trier', 'result = goal("Write two notes.", tools=["write"], max_rounds=1).splitlines()[0]'),
    before: [...GOAL_OPENING, logging('one'), 'One note.', HALF_MET],
    log: ['first', 'one', 'last'],
    output: ['One note.', 'Ada'],
    unmetGoals: [{ reason: 'The budget of 1 round is spent. Note two is missing.', open: ['Note two is written'] }],
  },
  planning: {
    ...askingAfter('planner', 'result = plan_parameters(task, {"depth": ["quick", "deep"]}, {"depth": "quick"})'),
    before: [json({ depth: 'deep' })],
    output: [{ depth: 'deep' }, 'Ada'],
    plan: { depth: 'deep' },
  },
  // 0.1.0 rounded this number in its journal, and the program passes the exact one on every replay.
  'large-integer': {
    ...REFUNDER,
    files: { ...REFUNDER.files, ...LEAF },
    answered: 1,
    log: ['first', 'leaf', 'last'],
    output: [['1234567890123456789', true, 'leaf'], 'Ada'],
  },
  'agent-at-consent': {
    files: program('careful', ...STOCK, 'return agent("Count, then report.", tools=["bash", "read", stock])'),
    allow: ['write', 'model'],
    before: [
      calling('stock', { item: 'screws' }),
      calling('read', { file_path: 'log.txt' }),
      calling('bash', { command: 'echo reported >> log.txt' }),
    ],
    waits: ['consent'],
    after: [calling('stock', { item: 'bolts' }), 'Reported.'],
    recalls: ['Count, then report.', 'stock screws', 'echo reported'],
    log: ['stock screws', 'reported', 'stock bolts'],
    output: 'Reported.',
  },
  'goal-at-consent': {
    files: program('patient', 'return goal("Write two notes.")'),
    allow: ['write', 'model'],
    before: [
      ...GOAL_OPENING,
      logging('one'),
      'One note.',
      HALF_MET,
      calling('bash', { command: 'echo two >> log.txt' }),
    ],
    waits: ['consent'],
    after: ['Two notes.', MET],
    recalls: ['One note.', 'Note two is missing.', 'echo two'],
    log: ['one', 'two'],
    output: 'Two notes.',
  },
  oaf: {
    files: {
      'desk.oaf': `workflow "desk" {
  state { task: string  topic: string  urgency: int  receipt: string  reply: string }
  agent Sorter { instructions: "Sort it."  inputs: [task]  outputs: [topic, urgency] }
  agent Clerk { instructions: "File it."  inputs: [topic]  outputs: [receipt]  tools: ["write"] }
  agent Writer { instructions: "Reply."  inputs: [receipt]  outputs: [reply] }
  flow { start -> Sorter  Sorter -> Clerk  Clerk -> Writer  Writer -> end }
}
`,
    },
    allow: ['model'],
    before: [json({ topic: 'refunds', urgency: 2 }), logging('filed')],
    waits: ['consent'],
    after: ['No. 12', 'It is filed.'],
    recalls: ['File it.', 'refunds', 'filed'],
    log: ['filed'],
    output: { task: 'Go', topic: 'refunds', urgency: 2, receipt: 'No. 12', reply: 'It is filed.' },
  },
  colossus: {
    files: {
      ...colossus('pipeline', [
        { id: 'draft', type: 'agent', prompt: 'Draft it.' },
        step.emit('lines', ['item 1\n', 'item 2\n']),
        step.foreach('each', '/steps/lines', step.tool('add', 'write', appending(from('/item')))),
        step.parallel('fan', 2, [append('left')], [call('inner', 'asker')]),
        step.approval('go'),
        { id: 'sum', type: 'agent', prompt: 'Sum it up.', with: from('/steps/draft/text') },
      ]),
      ...colossus('asker', [append('asking'), step.approval('sure'), append('asked')]),
    },
    allow: ['write', 'model'],
    before: [logging('drafted'), 'A draft.'],
    waits: ['question'],
    after: ['A summary.'],
    recalls: ['A draft.'],
    log: ['drafted', 'item 1', 'item 2', 'left', 'asking', 'asked'],
    output: pipelineOutput(),
  },
  process: {
    files: {
      ...processOf('release', [
        task('child', 'program:leaf', {}),
        stage.wait('pause', 1, { after: { child: 'succeeded' } }),
        appendTask('first', { after: { pause: 'succeeded' } }),
        stage.gate('gate', { after: { first: 'succeeded' } }),
        stage.signal('shipped', { after: { first: 'succeeded' } }),
        stage.wait('soak', HOUR_MS, { after: { first: 'succeeded' } }),
        appendTask('last', { after: { gate: 'approved', shipped: 'signal_received', soak: 'succeeded' } }),
      ]),
      ...LEAF,
    },
    allow: ['write'],
    waits: ['question', 'signal', 'timer'],
    log: ['leaf', 'first', 'last'],
    output: {
      outcomes: {
        ...Object.fromEntries(['child', 'pause', 'first', 'soak', 'last'].map((id) => [id, 'succeeded'])),
        ...{ gate: 'approved', shipped: 'signal_received' },
      },
      results: {
        child: { leaf: appended, said: 'leaf' },
        first: appended.text,
        gate: { approved: true },
        shipped: 'v2',
        last: appended.text,
      },
    },
  },
};
