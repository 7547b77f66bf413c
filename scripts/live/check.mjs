// Runs a small program with the built command, against each real provider that the environment connects.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Option, program } from 'commander';
import { runnerImport } from 'vite';

const CHECKS = ['tools', 'schema', 'image'];
const EXIT = { failed: 1, nothingChecked: 2 };

const { PROVIDERS, realKey } = (await runnerImport('./electron/models/providers/providers.ts')).module;
const { formatCost } = (await runnerImport('./shared/format-cost.ts')).module;

/** The variables that connect a provider. Those with none are connected only in Settings. */
const variablesOf = ({ hosted, keyVariables, urlVariable }) => (hosted ? keyVariables : [urlVariable ?? []].flat());

/** A server's usual model is its first, which an empty name stands for. */
function connectedModels() {
  const chosen = process.env.REPERTOIRE_MODEL?.trim() ?? '';
  return PROVIDERS.filter((provider) => variablesOf(provider).some((name) => realKey(process.env[name]))).map(
    ({ id, usualModel }) => (chosen.startsWith(`${id}/`) ? chosen : usualModel ? `${id}/${usualModel}` : ''),
  );
}

/** A command that fails still answers in JSON, unless it crashed. */
async function repertoire(args, env) {
  const command = ['out/repertoire.cjs', ...args, '--json'];
  const running = promisify(execFile)(process.execPath, command, { env });
  // It says there when it waits for a provider, which may take minutes.
  running.child.stderr.on('data', (text) => process.stderr.write(text));
  const { stdout } = await running.catch((error) => error);
  return stdout ? JSON.parse(stdout) : { error: 'The command crashed.' };
}

async function runCheck(name, model, home) {
  const env = { ...process.env, REPERTOIRE_HOME: home, REPERTOIRE_MODEL: model };
  const started = Date.now();
  const run = await repertoire(['run', './scripts/live/live_check', '--task', name, '--workdir', 'scripts/live'], env);
  const seconds = (Date.now() - started) / 1000;
  const { run_id, output, code, error } = run;
  const { usage } = run_id ? await repertoire(['runs', 'show', run_id], env) : {};
  const wrong = output ? `wrong answer: ${JSON.stringify(output.answer)}` : [code, error].filter(Boolean).join(': ');
  return {
    cells: [
      output?.passed ? 'passed' : 'FAILED',
      `${seconds.toFixed(1)} s`,
      usage ? String(usage.input_tokens + usage.output_tokens) : '',
      usage ? formatCost(usage.cost_usd) : '',
    ],
    problem: output?.passed ? undefined : wrong,
  };
}

async function checkAll(models, checks) {
  const home = mkdtempSync(join(tmpdir(), 'repertoire-live-'));
  process.on('exit', () => rmSync(home, { recursive: true, force: true }));
  process.on('SIGINT', () => process.exit(130));
  const widths = [Math.max(5, ...models.map(({ length }) => length)), 6, 6, 7, 6];
  const print = (...cells) =>
    console.log(
      cells
        .map((cell, i) => cell.padEnd(widths[i] ?? 0))
        .join('  ')
        .trimEnd(),
    );

  const problems = [];
  print('Model', 'Check', 'Result', 'Time', 'Tokens', 'Cost');
  for (const model of models) {
    for (const name of checks) {
      const { cells, problem } = await runCheck(name, model, home);
      print(model || 'local', name, ...cells);
      if (problem !== undefined) problems.push(`${model || 'local'}, ${name}: ${problem}`);
    }
  }
  const total = models.length * checks.length;
  console.log(['', ...problems, `${total - problems.length} of ${total} passed.`].join('\n'));
  if (problems.length > 0) process.exitCode = EXIT.failed;
}

await program
  .name('npm run check:live --')
  .description('Try a tool loop, a schema and an image on real models. Exits with 1 if one fails, 2 if none ran.')
  .argument('[models...]', 'each as provider/name (default: the usual model of each connected provider)')
  .addOption(new Option('--only <checks...>', 'leave out what a model cannot do').choices(CHECKS))
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.nothingChecked))
  .action(async (named, { only = CHECKS }) => {
    const models = named.length > 0 ? named : connectedModels();
    if (models.length > 0) return checkAll(models, only);
    const variables = PROVIDERS.flatMap((provider) => variablesOf(provider).slice(0, 1));
    program.error(`Nothing was checked, since no provider is set. Set one or more of ${variables.join(', ')}.`);
  })
  .parseAsync();
