import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Host, HostOptions } from '#host/host';
import type { GateEvent } from '#shared/contract/authoring';
import { CLEAN_ENV, ROOT } from './environment';
import { type Files, tempFolder } from './files';
import { testHost } from './host';

interface WorkflowOptions {
  version?: string;
  value?: string;
  /** As `NAME@VERSION`. */
  calls?: string[];
  capabilities?: string[];
}

/** A one-file program that emits `value` under the key `out`, then calls other programs. */
export function workflow(
  name: string,
  { version = '1', value = 'one', calls = [], capabilities = [] }: WorkflowOptions = {},
) {
  const children = calls.map((reference, index) => {
    const [child, childVersion] = reference.split('@');
    return `  - {id: call${index}, type: workflow, workflow: "${child}", version: "${childVersion}", inputs: {}}\n`;
  });
  return `apiVersion: colossus.dev/v1alpha1
kind: Workflow
metadata: {name: "${name}", version: "${version}", description: "Says ${value}"}
inputs: {type: object}
outputs: {type: object}
capabilities: [${capabilities.join(', ')}]
maxConcurrency: 1
stepBudget: 100
steps:
  - {id: out, type: emit, value: "${value}"}
${children.join('')}`;
}

/** `workflow`, with a test beside it that expects `expected`. */
export function testedWorkflow(name: string, value = 'one', expected = value) {
  return {
    [`${name}.yaml`]: workflow(name, { value }),
    [`${name}.test.yaml`]: `tests:\n  - {name: says it, input: {}, expect: {output: {out: "${expected}"}}}\n`,
  };
}

/** A TypeScript program that imports these, one to a line, and does nothing. */
export const importing = (...specifiers: string[]): string =>
  `${specifiers.map((specifier) => `import '${specifier}';\n`).join('')}/** Does nothing. */\nexport default function () {}\n`;

export const within = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

/** A host whose only starters are the given files. */
export function catalogHost({ starters = {}, ...options }: Partial<HostOptions> & { starters?: Files } = {}) {
  const resources = tempFolder(within('starters', starters));
  mkdirSync(join(resources, 'starters'), { recursive: true });
  symlinkSync(join(ROOT, 'resources/python'), join(resources, 'python'));
  return testHost({ resources, ...options });
}

/** Each program's name, with `usable` or the code of its obstacle. */
export async function states({ catalog }: Pick<Host, 'catalog'>) {
  return (await catalog.list()).programs.map(({ name, obstacle }) => `${name} ${obstacle?.code ?? 'usable'}`);
}

export async function idsOf({ catalog }: Pick<Host, 'catalog'>, ...names: string[]) {
  const { entries } = await catalog.settled();
  return { programIds: entries.filter(({ facts }) => names.includes(facts.name)).map(({ id }) => id) };
}

/** Binds a new checkout of these files, and authorizes the named programs. */
export async function bindCheckout(host: Pick<Host, 'catalog' | 'sources'>, files: Files, authorized: string[] = []) {
  const source = await host.sources.bindFolder({ path: tempFolder(files) });
  await host.sources.authorize(await idsOf(host, ...authorized));
  return source;
}

/** Runs a stream of the gate to its end. */
export async function finish(stream: AsyncGenerator<GateEvent, void>) {
  const events: GateEvent[] = [];
  for await (const event of stream) events.push(event);
  const done = events.find((event) => event.kind === 'done');
  return { events, test: done?.test, revision: done?.revision ?? '' };
}

/** The real Git, with none of the developer's settings. */
export function git(folder: string, ...args: string[]) {
  const env = { ...CLEAN_ENV, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function commitAll(folder: string) {
  git(folder, 'init', '--quiet', '--initial-branch=main');
  git(folder, 'add', '--all');
  git(folder, 'commit', '--quiet', '--message', 'Change');
  return git(folder, 'rev-parse', 'HEAD');
}
