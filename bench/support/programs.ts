import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { createHost, type Host } from '#host/host';
import type { StartRequest } from '#shared/contract/runs';
import { ENVIRONMENT } from './commands';
import { scratchFolder } from './scratch';

const PROGRAMS_PER_FOLDER = 100;
export const WORDS = 'audit backup billing deploy digest export invoice migrate release report review triage'.split(
  ' ',
);

/** The host in this process, for timing a run without the 40 ms by which the window's events are batched. */
export async function withHost<Result>(work: (host: Host) => Promise<Result>, home = scratchFolder()): Promise<Result> {
  const host = createHost({ home, resources: resolve('resources'), env: ENVIRONMENT });
  return work(host).finally(host.close);
}

/** A checkout of `workflows new` templates: the formats in equal parts, each program with its tests, no two alike. */
export function writeCheckout(count: number): Promise<string> {
  return withHost(async ({ formats: { all } }) => {
    const checkout = scratchFolder();
    for (let index = 0; index < count; index++) {
      const format = all[index % all.length] as (typeof all)[number];
      const name = `${WORDS[index % WORDS.length]}${WORDS[Math.floor(index / 7) % WORDS.length]}${index}`;
      const { entry, files } = format.template(name);
      const category = join(checkout, `team${Math.floor(index / PROGRAMS_PER_FOLDER)}`);
      for (const [path, bytes] of files) {
        const file = join(category, format.layout.kind === 'folder' ? entry : '', path);
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, bytes);
      }
    }
    return checkout;
  });
}

export const requestFor = (path: string, input: StartRequest['input']): StartRequest => ({
  program: { path },
  input,
  workdir: scratchFolder(),
  allow: ['write'],
});

/** A Colossus run that appends `rows` times `columns` lines to log.txt, one effect each. */
export function appendsInYaml(rows: number, columns = 1): StartRequest {
  const line = { path: 'log.txt', content: 'line\n', mode: 'append' };
  const append = { id: 'append', type: 'tool', tool: 'filesystem.write', arguments: line };
  const each = (id: string, step: object): object => ({
    id,
    type: 'foreach',
    items: `/inputs/${id}`,
    max_items: 1000,
    steps: [step],
  });
  const workflow = {
    apiVersion: 'colossus.dev/v1alpha1',
    kind: 'Workflow',
    metadata: { name: 'appends', version: '1.0.0', description: 'Append a line for each cell' },
    inputs: { type: 'object' },
    outputs: { type: 'object' },
    capabilities: ['filesystem.write'],
    maxConcurrency: 1,
    stepBudget: 10_000,
    steps: [each('rows', each('columns', append))],
  };
  const input = { rows: Array(rows).fill(0), columns: Array(columns).fill(0) };
  return requestFor(join(scratchFolder({ 'appends.yaml': stringify(workflow) }), 'appends.yaml'), input);
}

/** The same from Python. With `pause`, it then waits for an answer. */
export function appendsInPython(count: number, { pause = false } = {}): StartRequest {
  const folder = scratchFolder({
    'appends/pyproject.toml': `[project]
name = "appends"
version = "0.1.0"
description = "Append lines"
keywords = []

[project.entry-points."openprogram.workflows"]
appends = "workflows.appends:appends"
`,
    'appends/README.md': '# appends\n',
    'appends/__init__.py': 'from .workflow import appends\n\n__all__ = ["appends"]\n',
    'appends/workflow.py': `from openprogram.programs.workflow.ask_user import ask_user

from .steps.lines import append_lines


def appends(task: str) -> str:
    append_lines(int(task))
    return ${pause ? 'ask_user("Go on?")' : '"done"'}
`,
    'appends/steps/__init__.py': '',
    'appends/steps/lines.py': `from openprogram.programs.tools.files.write import write


def append_lines(count: int) -> None:
    for _ in range(count):
        write("log.txt", "line\\n", "append")
`,
    'appends/tests/test_workflow.py': 'from workflows.appends import appends\n\n\ndef test_it():\n    assert appends\n',
  });
  return requestFor(join(folder, 'appends'), { task: String(count) });
}

/** An OpenAgentFlow chain in which each agent rewrites the text of the one before. */
export function chainOfAgents(count: number): string {
  const names = Array.from({ length: count }, (_, index) => `Agent${index}`);
  const agents = names.map((name) => `agent ${name} { instructions: "Shorten it." inputs: [text] outputs: [text] }`);
  const edges = ['start', ...names].map((from, index) => `${from} -> ${names[index] ?? 'end'}`);
  return `workflow "chain" {
state { text: string @default("Hello") }
${agents.join('\n')}
flow {
${edges.join('\n')}
}
}
`;
}
