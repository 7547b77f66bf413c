import type { Command } from 'commander';
import type { Ability } from '#shared/abilities';
import type { ContinueRequest } from '#shared/contract/continuing';
import { planJson, planText, savingsText } from '../../../runs/continuing/report';
import { followRun } from '../../follow';
import { runReply } from '../../run-reply';
import type { Reply, Session } from '../../session';
import { programAt, reject } from '../run';
import { type JsonArgument, parseAbilities, parseCount, parseJson } from '../run-arguments';
import { addRunFlags, type RunFlags, runOptionsFrom, warnerOf } from '../run-flags';

interface Flags extends RunFlags {
  from?: number;
  dryRun?: boolean;
  allow?: Ability[];
  inputs?: JsonArgument;
}

export function addContinueCommand(group: Command, session: Session): void {
  addRunFlags(group.command('continue'))
    .description('start a new run of the current code, reusing what this one finished')
    .argument('<id>')
    .argument('[program]', 'a name or a path (default: the current code of what was run)')
    .option('--from <step>', 'reuse only the steps before this one', parseCount)
    .option('--dry-run', 'only say what would be reused, and where new work begins')
    .option('--allow <abilities>', 'grant write, command or network for the new run', parseAbilities)
    .option('--inputs <json>', 'in place of the old input, when the code now refuses that', parseJson)
    .action(async (id: string, target: string | undefined, flags: Flags) => {
      const request: ContinueRequest = {
        id,
        program: target === undefined ? undefined : await programAt(await session.host(), target),
        fromStep: flags.from,
        input: flags.inputs?.value,
        allow: flags.allow,
        ...runOptionsFrom(flags),
      };
      const reply = await (flags.dryRun ? plan : start)(session, request).catch((error) => reject(session, error));
      if (reply) session.reply(reply);
    });
}

const optionsFor = (session: Session) => ({
  onWarning: warnerOf(session),
  build: { onOutput: (text: string) => session.progress(text) },
});

async function plan(session: Session, request: ContinueRequest): Promise<Reply> {
  const { continuing } = await session.host();
  const found = await continuing.planWith(request, optionsFor(session));
  return { json: planJson(found), text: planText(found) };
}

async function start(session: Session, request: ContinueRequest): Promise<Reply> {
  const { continuing } = await session.host();
  const run = await followRun(session, (await continuing.startWith(request, optionsFor(session))).id);
  const reply = await runReply(session, run);
  const { count = 0, saved } = run.reused ?? {};
  return {
    ...reply,
    aside: `Run ${run.id} reused ${savingsText(count, saved)}.\n${reply.aside ?? ''}`,
  };
}
