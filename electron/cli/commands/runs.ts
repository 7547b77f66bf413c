import { pipeline } from 'node:stream/promises';
import { Argument, type Command } from 'commander';
import type { Ability } from '#shared/abilities';
import { DECISIONS, grantLabel, triggerName } from '#shared/consent-words';
import type { Run, SignalAddress } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import { formatCost } from '#shared/format-cost';
import { revealed } from '#shared/text';
import type { Runs } from '../../runs';
import { savingsText } from '../../runs/continuing/report';
import { signalAddress } from '../../runs/core/calls/waits';
import { describeSignal } from '../../runs/views/report';
import { summaryJson } from '../../runs/views/run-json';
import { followRun, stepLine } from '../follow';
import { addExamples } from '../help';
import { printedText } from '../printed';
import { runReply } from '../run-reply';
import { EXIT, type Session } from '../session';
import { table } from '../table';
import { addInboxCommand } from './inbox';
import { allowLeadingConfig } from './leading-config';
import { addRunCommand } from './run';
import { type JsonArgument, parseAbilities, parseCount, parseJson } from './run-arguments';
import { warnerOf } from './run-flags';
import { answer, parseAnswer, rootOf } from './runs/answer';
import { addContinueCommand } from './runs/continue';
import { addDiffCommand } from './runs/diff';
import { addListCommand } from './runs/list';
import { reasoningOf, reasoningText } from './runs/reasoning';
import { addSaveTestCommand } from './runs/save-test';
import { addUndoCommand } from './runs/undo';
import { countOf, NOT_ERASED } from './storage';

const KEY_HELP = 'an idempotency key: the same request under it is applied once';
const CALL_HELP = 'the key of the call, when several are waiting';

export function addRunCommands(program: Command, session: Session): void {
  addRunCommand(program, session);
  addInboxCommand(program, session);
  allowLeadingConfig(program);
  const group = program.command('runs').description('look at runs, answer them and move them on');
  addExamples(
    group,
    'runs list --status waiting uncertain',
    'runs list --search invoice --from 2027-01-01 --to 2027-01-31',
    'runs list --before ID',
    'runs show ID',
    'runs export ID > run.json',
    'runs export ID --to ./march',
    'runs resume ID',
    'runs cancel ID',
    'runs answer ID true',
    'runs answer ID once',
    'runs answer ID similar',
    'runs answer ID once --all',
    `runs signal ID payment_received '{"amount": 12}' --key payment-7`,
    `runs resolve ID done --result '"sent"'`,
    'runs rerun ID --from 4 --allow write',
    'runs continue ID --dry-run',
    'runs continue ID ./fixed.program.ts --allow write',
    'runs save-test ID --name refund',
    'runs delete ID',
    'runs prune --older-than 90 --dry-run',
    'runs grants --withdraw ID',
  );
  addReadingCommands(group, session);
  addSteeringCommands(group, session);
  addMovingCommands(group, session);
  addDiffCommand(group, session);
  addUndoCommand(group, session);
  addContinueCommand(group, session);
  addSaveTestCommand(group, session);
  addHousekeepingCommands(group, session);
  const workflows = program.commands.find((command) => command.name() === 'workflows');
  if (workflows) addColossusSpellings(workflows, session);
}

/** Colossus users write `workflow` before the commands that start a run and see it through. */
function addColossusSpellings(workflows: Command, session: Session): void {
  addRunCommand(workflows, session);
  addShowCommand(workflows.command('status <run>'), session);
  addSteeringCommands(workflows, session);
  const examples = ['status ID', 'answer ID true', 'resume ID', 'cancel ID'].map((words) => `workflows ${words}`);
  for (const command of workflows.commands) addExamples(command, ...examples);
}

function addReadingCommands(group: Command, session: Session): void {
  addListCommand(group, session);
  addShowCommand(group.command('show <id>').alias('status'), session);

  group
    .command('export <id>')
    .description('print a run as JSON, with every attempt and child run')
    .option('--to <dir>', 'write it to a new folder instead, with the files that it was given and made')
    .action(async (id: string, { to }: { to?: string }) => {
      const { runs } = await session.host();
      if (to !== undefined) {
        const path = await runs.exportTo(id, to);
        return session.reply({ json: { ok: true, path }, text: `Exported run ${id} to ${revealed(path)}.` });
      }
      const text = runs.exportText({ id, indent: session.json ? undefined : 2 });
      await pipeline(text, process.stdout, { end: false }).catch((error) => {
        // A reader such as `head` may leave before the end.
        if (error.code !== 'EPIPE') throw error;
      });
      process.stdout.write('\n');
    });
}

function addShowCommand(command: Command, session: Session): void {
  command
    .description('show a run: its latest steps, and its result or what it waits for')
    .option('--reasoning', 'also show what its models thought before they answered')
    .action(async (id: string, options: { reasoning?: boolean }) => {
      const { runs } = await session.host();
      const run = await runs.show({ id });
      const reply = await runReply(session, run);
      const steps = (await runs.steps({ id, limit: 20 })).map(stepLine).join('') + (await printedText(runs, id));
      const reasoning = options.reasoning ? await reasoningOf(runs, id) : undefined;
      const { input, workdir, artifacts, plan, trigger, usage, continues, reused } = run;
      const facts = [run.status, trigger && `started by ${triggerName(trigger)}`, usage && formatCost(usage.costUsd)];
      if (continues && reused)
        facts.push(`continues ${continues}`, `reused ${savingsText(reused.count, reused.saved)}`);
      session.reply({
        json: { ...summaryJson(run), ...reply.json, input, workdir, artifacts, plan, reasoning },
        text: [
          `${revealed(run.program)} in ${workdir}: ${facts.filter(Boolean).join(', ')}\n`,
          steps,
          reasoning && reasoningText(reasoning),
          reply.aside,
          reply.text,
        ]
          .filter(Boolean)
          .join('\n'),
        exit: reply.exit,
      });
    });
}

type Change = (runs: Runs) => Promise<Run>;

async function move(session: Session, change: Change): Promise<Run> {
  const { runs } = await session.host();
  // A child's news moves its ancestors too, which would be left interrupted if the command ended with the child.
  return followRun(session, await rootOf(runs, await change(runs)));
}

const replyingTo =
  (session: Session) =>
  async (change: Change): Promise<void> =>
    session.reply(await runReply(session, await move(session, change)));

function addSteeringCommands(group: Command, session: Session): void {
  const moveAndReply = replyingTo(session);

  group
    .command('resume <id>')
    .description('go on after an interruption, a sign-in or the spending limit, repeating nothing')
    .action((id: string) => moveAndReply((runs) => runs.resume({ id })));

  group
    .command('cancel <id>')
    .description('cancel a run and its children')
    .option('--key <key>', KEY_HELP)
    .action(async (id: string, { key }: { key?: string }) => {
      await move(session, (runs) => runs.cancel({ id, idempotencyKey: key }));
      const run = await (await session.host()).runs.show({ id });
      session.reply({ ...(await runReply(session, run)), ...(run.status === 'cancelled' && { exit: EXIT.success }) });
    });

  group
    .command('answer')
    .alias('input')
    .description('answer a question or an approval, or decide a request for consent')
    .argument('<id>')
    .argument('<json>', `the answer; for consent, one of ${DECISIONS.join(', ')}`, parseAnswer)
    .option('--call <key>', CALL_HELP)
    .option('--all', 'decide all the HTTP requests that are shown together')
    .action((id: string, { value }: JsonArgument, { call, all }: { call?: string; all?: boolean }) =>
      moveAndReply((runs) => answer(session, runs, { id, key: call, all }, value)),
    );
}

function addMovingCommands(group: Command, session: Session): void {
  const moveAndReply = replyingTo(session);

  group
    .command('signal')
    .description('send a signal, which is kept if it comes early')
    .argument('<id>')
    .argument('<type>')
    .argument('[json]', 'its payload', parseJson)
    .option('--correlation <key>', 'its correlation key')
    .option('--key <key>', KEY_HELP)
    .action(
      (
        id: string,
        type: string,
        payload: JsonArgument | undefined,
        options: { correlation?: string; key?: string },
      ) => {
        const signal = {
          id,
          type,
          payload: payload?.value,
          correlationKey: options.correlation,
          idempotencyKey: options.key,
        };
        return moveAndReply(async (runs) => {
          await warnIfUnexpected(session, runs, signal);
          return runs.signal(signal);
        });
      },
    );

  group
    .command('resolve')
    .description('say what became of an effect whose outcome is unknown')
    .argument('<id>')
    .addArgument(new Argument('<as>').choices(['done', 'retry', 'fail']))
    .option(
      '--result <json>',
      'with done: the result that the program gets; for an HTTP request, the body of a 200',
      parseJson,
    )
    .option('--call <key>', CALL_HELP)
    .action((id: string, as: 'done' | 'retry' | 'fail', { result, call }: { result?: JsonArgument; call?: string }) =>
      moveAndReply((runs) => runs.resolve({ id, key: call, as, result: result?.value })),
    );

  group
    .command('rerun <id>')
    .description('start a new run of the same snapshot and input')
    .option('--from <step>', 'carry over the steps before this one', parseCount)
    .option('--allow <abilities>', 'grant write, command or network for the new run', parseAbilities)
    .action((id: string, { from, allow }: { from?: number; allow?: Ability[] }) =>
      moveAndReply(async (runs) => {
        const { stepCount } = await runs.show({ id });
        const repeats = stepCount > 0 ? await runs.repeats({ id, number: from ?? 1 }) : [];
        if (repeats.length > 0) session.progress(`These effects will happen again:\n${repeats.map(stepLine).join('')}`);
        return runs.rerunWith({ id, fromStep: from, allow }, { onWarning: warnerOf(session) });
      }),
    );
}

/** It is sent all the same, since scripts may tell every run of an event and leave it to each to care. */
async function warnIfUnexpected(session: Session, runs: Runs, signal: SignalAddress & { id: string }): Promise<void> {
  const { expected, others } = await runs.signals(signal);
  if (others || expected.some((each) => signalAddress(each) === signalAddress(signal))) return;
  const taken = expected.length > 0 ? `only ${expected.map(describeSignal).join(', ')}` : 'no signals';
  session.progress(revealed(`Warning: this run never asks for ${describeSignal(signal)}. It takes ${taken}.\n`));
}

function addHousekeepingCommands(group: Command, session: Session): void {
  group
    .command('delete <id...>')
    .description('delete finished runs, with their children')
    .action(async (ids: string[]) => {
      const { runs, storage } = await session.host();
      await runs.remove({ ids });
      await storage.swept();
      session.reply({ json: { ok: true, deleted: ids }, text: `Deleted ${ids.join(', ')}.` });
      if (!storage.isErased()) session.progress(`${NOT_ERASED}\n`);
    });

  group
    .command('prune')
    .description('delete the runs that ended long ago, but for those with outcomes')
    .option('--older-than <days>', 'how long ago (default: the setting keep_runs_days)', parseCount)
    .option('--dry-run', 'only say how many that would be')
    .action(async ({ olderThan, dryRun = false }: { olderThan?: number; dryRun?: boolean }) => {
      const { storage } = await session.host();
      const olderThanDays = olderThan ?? (await storage.retention()).keepRunsDays;
      if (olderThanDays === null) {
        const remedy = 'Add --older-than DAYS, or choose with "repertoire settings set keep_runs_days DAYS".';
        throw new Failure('no_retention', `Runs are kept for good, so none is due. ${remedy}`);
      }
      const count = await (dryRun ? storage.countExpired : storage.prune)({ olderThanDays });
      await storage.swept();
      const which = `${countOf(count, 'run')} that ended more than ${countOf(olderThanDays, 'day')} ago`;
      session.reply({
        json: { ok: true, run_count: count, older_than_days: olderThanDays, dry_run: dryRun },
        text: dryRun ? `This would delete ${which}.` : `Deleted ${which}.`,
      });
      if (!dryRun && !storage.isErased()) session.progress(`${NOT_ERASED}\n`);
    });

  group
    .command('grants')
    .description('list what programs are always allowed to do')
    .option('--withdraw <id>', 'withdraw this grant first')
    .action(async ({ withdraw }: { withdraw?: string }) => {
      const { runs } = await session.host();
      if (withdraw !== undefined) await runs.withdrawGrant({ id: withdraw });
      const grants = await runs.grants();
      const rows = grants.map((grant) =>
        [grant.id, grant.program, grant.ability, grant.resource ? grantLabel(grant) : ''].map(revealed),
      );
      session.reply({
        json: { grants: grants.map(({ grantedAt, ...grant }) => ({ ...grant, granted_at: new Date(grantedAt) })) },
        text: rows.length > 0 ? table([['ID', 'PROGRAM', 'ABILITY', 'ONLY FOR'], ...rows]) : 'No standing grants.',
      });
    });
}
