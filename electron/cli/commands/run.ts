import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Ability } from '#shared/abilities';
import type { Run, StartRequest } from '#shared/contract/runs';
import { Failure, isFailure } from '#shared/failure';
import { LIMITS } from '#shared/limits';
import type { Host } from '../../host';
import { warmUp } from '../../typescript';
import { followRun } from '../follow';
import { addExamples, pathOf } from '../help';
import { readText } from '../input-file';
import { runReply } from '../run-reply';
import { EXIT, type Session } from '../session';
import { addInputOptions, type InputOptions, inputOf, locateFor } from './input-options';
import { parseAbilities } from './run-arguments';
import { addRunFlags, type RunFlags, runOptionsFrom, warnerOf } from './run-flags';
import { addTemporalOptions, serverOf, type TemporalOptions } from './temporal-options';

interface Flags extends InputOptions, RunFlags, TemporalOptions {
  local?: boolean;
  workdir: string;
  allow?: Ability[];
  key?: string;
  config?: string;
}

/** The input was refused, so no run exists. */
const REFUSALS = new Set(['invalid_input', 'too_large', 'too_deep']);

export function addRunCommand(parent: Command, session: Session): void {
  const command = addRunFlags(addInputOptions(parent.command('run')))
    .description('run a program, and stay until it ends or needs someone')
    .argument('<program>', 'NAME, NAME@VERSION, NAME@COMMIT, or a path, which is consent to run what is there')
    .argument('[version]', 'the same as NAME@VERSION')
    .option('--workdir <dir>', 'the folder that the program works in', '.')
    .option('--allow <abilities>', 'grant write, command or network for this run, separated by commas', parseAbilities)
    .option('--key <key>', 'an idempotency key: the same request under it gives the same run')
    .option('--config <file>', 'a sandbox profile for every effect of the run')
    .addOption(
      new Option('--local', 'run on this machine, although the settings choose Temporal').conflicts('temporal'),
    )
    .addHelpText(
      'after',
      '\nExit status: 0 completed, 1 failed, 2 bad usage, 3 waiting or uncertain. Ctrl+C cancels the run.',
    )
    .action(async (target: string, version: string | undefined, options: Flags) => {
      const run = await start(session, target, version, options).catch((error) => reject(session, error));
      if (run) session.reply(await runReply(session, await followRun(session, run.id)));
    });
  addTemporalOptions(command, 'send the run to the workers of this Temporal server');
  const run = pathOf(command).join(' ');
  addExamples(
    command,
    `${run} release_notes --task v1.0..HEAD`,
    `${run} ./greet.program.ts --inputs '{"name": "Ada"}'`,
    `${run} ./sales.program.py --inputs '{"sheet": "sales.xlsx"}'`,
    `${run} ./tidy_folder --workdir ~/Downloads --allow write`,
    `${run} release 1.0.0 --inputs '{"branch": "main"}' --key release-42 --json`,
    `${run} release_notes --temporal localhost:7233 --workdir /srv/checkout`,
  );
}

async function start(session: Session, target: string, version: string | undefined, options: Flags): Promise<Run> {
  if (target.endsWith('.ts') && !options.temporal) await warmUp({ isCommand: true });
  const input = await inputOf(options);
  const profile = options.config === undefined ? undefined : await readText(options.config, LIMITS.definitionBytes);
  const host = await session.host();
  const request: StartRequest = {
    program: version === undefined ? await programAt(host, target) : { name: `${target}@${version}` },
    input: input === undefined ? {} : input,
    workdir: options.workdir === '.' ? process.cwd() : options.workdir,
    allow: options.allow,
    idempotencyKey: options.key,
    ...runOptionsFrom(options),
  };
  const onWarning = warnerOf(session);
  const build = { onOutput: (text: string) => session.progress(text) };
  return host.runs.startWith(request, {
    profile,
    locate: await locateFor(options),
    onWarning,
    build,
    engine: options.local ? 'local' : serverOf(options),
  });
}

export function reject(session: Session, error: unknown): undefined {
  if (isFailure(error, 'model_not_connected'))
    throw new Failure(error.code, `${error.message} Add --default-model to use it.`);
  if (!isFailure(error) || !REFUSALS.has(error.code)) throw error;
  const json = {
    run_id: null,
    status: 'rejected',
    error: error.message,
    code: error.code,
    issues: error.data,
    files: [],
  };
  session.reply({ json, text: error.message, exit: EXIT.failure });
}

/** A bare word is a path only if the catalog has no such name, so a folder cannot stand in for a trusted program. */
export async function programAt(host: Host, target: string): Promise<StartRequest['program']> {
  const spelledAsPath = /^(\.{1,2}($|[\\/])|[\\/]|[A-Za-z]:[\\/])/.test(target);
  if (spelledAsPath) return { path: resolve(target) };
  if (!existsSync(target)) return { name: target };
  const isName =
    /^[^\\/.]+$/.test(target) && (await host.catalog.refresh()).programs.some(({ name }) => name === target);
  return isName ? { name: target } : { path: resolve(target) };
}
