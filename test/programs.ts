import type { Json } from '#shared/json';
import type { Files } from './files';
import { packageFiles } from './python';
import { colossusFile, processFile, stage, step } from './workflows';

// Each function gives the files of one program. The first file, or its folder, is the program's path.

/** Arguments of `write` that add one line to log.txt, which makes an effect countable. */
export const appending = (line: Json) => ({
  file_path: 'log.txt',
  content: typeof line === 'string' ? `${line}\n` : line,
  mode: 'append',
});

/** Arguments of `bash` that add one line to log.txt, and then go on for as long as a file named `hold` exists. */
export const holding = (line: string) => ({
  command: `echo ${line} >> log.txt; while [ -e hold ]; do sleep 0.05; done; echo released`,
  timeout: 600_000,
});

export const append = (id: string, more = {}) => step.tool(id, 'write', appending(id), more);

export const hold = (id: string, more = {}) => step.tool(id, 'bash', holding(id), more);

export const call = (id: string, workflow: string, inputs: Json = {}) => ({
  id,
  type: 'workflow',
  workflow,
  version: '1',
  inputs,
});

/** Its capabilities are the tools that its steps name. */
export function colossus(name: string, steps: Json[], more = {}): Files {
  const tools = [...JSON.stringify([steps, more]).matchAll(/"tool":"([^"]+)"/g)].map(([, tool]) => tool);
  const metadata = { name, version: '1', description: 'A sample' };
  return { [`${name}.yaml`]: colossusFile(steps, { metadata, capabilities: [...new Set(tools)], ...more }) };
}

/** A stage whose task is `tool:NAME` or `program:NAME`. `process` writes its task file. */
export const task = (id: string, handler: string, args?: Json, more = {}) =>
  stage.task(id, { taskDefinitionId: handler, ...(args !== undefined && { metadata: { arguments: args } }), ...more });

export const appendTask = (id: string, more = {}) => task(id, 'tool:write', appending(id), more);

export function processOf(name: string, stages: Json[], more = {}): Files {
  const handlers = new Set([...JSON.stringify(stages).matchAll(/"taskDefinitionId":"([^"]+)"/g)].map(([, id]) => id));
  const tasks = [...handlers].map((id, index) => [
    `${name}-${index}.task.json`,
    JSON.stringify({ taskDefinitionId: id, version: '1', name: 'Job', handlerKey: id, effectClass: 'internal' }),
  ]);
  const file = processFile(stages, { processId: `process:${name}`, ...more });
  return { [`${name}.process.json`]: file, ...Object.fromEntries(tasks) };
}

const PYTHON_NAMES = {
  agentic_programming: ['CancelledError', 'agent', 'llm'],
  'programs.tools.data.dates': ['now'],
  'programs.tools.files.bash': ['bash'],
  'programs.tools.files.read': ['read_text'],
  'programs.tools.files.write': ['write'],
  'programs.workflow.ask_user': ['approve', 'ask_user'],
  'programs.workflow.parallel': ['parallel_map'],
  'programs.workflow.run_program': ['run_program'],
  'programs.workflow.waiting': ['sleep', 'wait_for_signal'],
};

/** These lines are the body of its function of `task`. It imports, and so may do, only what they mention. */
export function python(name: string, ...lines: string[]): Files {
  const body = lines.map((line) => `    ${line}\n`).join('');
  const imports = Object.entries(PYTHON_NAMES).flatMap(([module, names]) =>
    names
      .filter((each) => new RegExp(`\\b${each}[(:]`).test(body))
      .map((each) => `from openprogram.${module} import ${each}\n`),
  );
  const files = packageFiles(name, `${imports.join('')}\ndef work(task):\n${body}`);
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${name}/${path}`, content]));
}

const TYPESCRIPT_NAMES = [
  'agent',
  'approve',
  'ask',
  'bash',
  'connection',
  'gitDiff',
  'gitStatus',
  'glob',
  'goal',
  'grep',
  'list',
  'llm',
  'loadFile',
  'move',
  'readText',
  'runProgram',
  'sendFile',
  'sleep',
  'step',
  'waitForSignal',
  'write',
];

/** `body` is that of its function of `task`. There `log(line)` is an effect that adds a line to log.txt. */
export function typescript(name: string, body: string): Files {
  const log = /\blog\(/.test(body)
    ? "const log = (line: unknown) => write('log.txt', line + '\\n', { mode: 'append' });"
    : '';
  const names = TYPESCRIPT_NAMES.filter((each) => new RegExp(`\\b${each}\\(`).test(log + body));
  return {
    [`${name}.program.ts`]: `import { ${names.join(', ')} } from 'repertoire/program';
${log}
/** A sample. */
export default async function ({ task }: { task: string }) {
${body}
}
`,
  };
}

const SCRIPT_NAMES = [
  'Failure',
  'File',
  'approve',
  'bash',
  'llm',
  'parallel_map',
  'run_program',
  'step',
  'wait_for_signal',
  'write',
];

/** `source` follows the imports of what it mentions. There `log(line)` is an effect that adds a line to log.txt. */
export function script(name: string, source: string): Files {
  const log = /\blog\(/.test(source) ? 'def log(line): write("log.txt", f"{line}\\n", mode="append")' : '';
  const names = SCRIPT_NAMES.filter((each) => new RegExp(`\\b${each}\\b`).test(log + source));
  return { [`${name}.program.py`]: `from repertoire import ${names.join(', ')}\n${log}\n${source}\n` };
}

/** One agent, which turns `task` into `reply`. */
export const oaf = (name: string, tools: string[] = []): Files => ({
  [`${name}.oaf`]: `workflow "${name}" {
  state { task: string  reply: string }
  agent Writer { instructions: "Reply."  inputs: [task]  outputs: [reply]  tools: ${JSON.stringify(tools)} }
  flow { start -> Writer  Writer -> end }
}
`,
});
