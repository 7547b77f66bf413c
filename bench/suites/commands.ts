import { join, resolve } from 'node:path';
import { startMockProvider } from '#test/mock-provider';
import { command, repertoire } from '../support/commands';
import { type Contender, faster, interleave, type Result, timed, within } from '../support/measure';
import { installPeers, PEERS_PYTHON } from '../support/peers';
import { chainOfAgents } from '../support/programs';
import { scratchFolder } from '../support/scratch';

const whole =
  (run: () => Promise<unknown>): Contender =>
  () =>
    timed(run);

async function runChain(home: string): Promise<Result> {
  await installPeers();
  const mock = await startMockProvider(() => 'Hi');
  const options = {
    cwd: scratchFolder({ 'chain.oaf': chainOfAgents(3) }),
    env: { ...mock.env('openai'), OAF_DEFAULT_MODEL: 'gpt-4o', OAF_IGNORE_DOTENV: '1', LANGSMITH_TRACING: 'false' },
  };
  await repertoire(home, ['oaf', 'compile', 'chain.oaf', '--target', 'langgraph', '-o', 'chain.py'], options);
  const { native, exported } = await interleave({
    native: whole(() => repertoire(home, ['oaf', 'run', 'chain.oaf'], options)),
    exported: whole(() => command([PEERS_PYTHON, 'chain.py'], options)),
  }).finally(mock.close);
  return faster('`oaf run` of 3 agents, whole process', native, ['its LangGraph export', exported], 3);
}

async function compileChains(home: string): Promise<Result> {
  const cwd = scratchFolder({ 'short.oaf': chainOfAgents(2000), 'long.oaf': chainOfAgents(20_000) });
  const compile = (file: string): Contender =>
    whole(() => repertoire(home, ['oaf', 'compile', file, '-o', 'ir.json'], { cwd }));
  const { short, long } = await interleave({ short: compile('short.oaf'), long: compile('long.oaf') });
  return within('`oaf compile` of 20,000 agents', long, ['2,000 agents', short], 12);
}

async function validateAndTest(home: string): Promise<Result[]> {
  const folder = scratchFolder({ 'workflows/__init__.py': '' });
  await repertoire(home, ['workflows', 'new', 'checklist', '--format', 'python'], { cwd: join(folder, 'workflows') });
  const cwd = join(folder, 'workflows/checklist');
  // The interpreter itself, since a version manager's shim would slow only the baseline.
  const python = (await command(['python3', '-c', 'import sys; print(sys.executable)'])).trim();
  const env = { PYTHONPATH: `${folder}:${resolve('resources/python')}`, PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' };
  const { validate, node, test, pytest } = await interleave({
    validate: whole(() => repertoire(home, ['workflows', 'validate', cwd])),
    node: whole(() => command([process.execPath, '-e', '0'])),
    test: whole(() => repertoire(home, ['workflows', 'test', cwd])),
    pytest: whole(() => command([python, '-m', 'pytest', '-q', '-p', 'no:cacheprovider', 'tests'], { cwd, env })),
  });
  return [
    within('`workflows validate` of a Python package, whole process', validate, ['`node -e 0`', node], 4),
    within('`workflows test`, whole process', test, ['bare pytest, plugins off', pytest], 2),
  ];
}

export async function commands(): Promise<Result[]> {
  const home = scratchFolder();
  return [await runChain(home), await compileChains(home), ...(await validateAndTest(home))];
}
