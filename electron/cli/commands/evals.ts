import { Argument, type Command } from 'commander';
import type { Verdict } from '#shared/contract/outcomes';
import { addExamples } from '../help';
import type { Session } from '../session';
import { parseBudget, type ReportFlags } from './evals/flags';
import { VERDICTS } from './outcomes';

export function addEvalCommands(program: Command, session: Session): void {
  const group = program.command('evals').description('see, resume and judge what "workflows eval" started');
  const onEval = (name: string, description: string): Command =>
    group.command(name).description(description).argument('<eval>', 'its id');
  addExamples(
    group,
    'evals list --program support_triage',
    'evals show ID --diff',
    'evals cancel ID',
    'evals resume ID --budget 5',
    'evals verdict ID refund 2 positive',
    'evals delete ID',
  );

  group
    .command('list')
    .description('list evals, newest first')
    .option('--program <name>', 'only those of this program')
    .action(async (filter: { program?: string }) => {
      const { listReply } = await import('./evals/replies');
      session.reply(listReply(await (await session.host()).evals.list(filter)));
    });

  onEval('show', "show an eval's cells, as far as it has come")
    .option('--diff', 'show every diff, in full')
    .action(async (id: string, flags: ReportFlags) => {
      const [{ evals }, { evalReply }] = [await session.host(), await import('./evals/replies')];
      session.reply(await evalReply(evals, await evals.show({ id }), flags));
    });

  onEval('cancel', 'stop an eval where it is, in whichever process it runs').action(async (id: string) => {
    const { summaryJson } = await import('./evals/replies');
    const result = await (await session.host()).evals.cancel({ id });
    const text = result.status === 'completed' ? `Eval ${id} has completed already.` : `Cancelled eval ${id}.`;
    session.reply({ json: summaryJson(result), text });
  });

  onEval('resume', 'go on with an eval, without paying again for what it has finished')
    .option('--budget <dollars>', 'a new budget for all of it, what is spent included', parseBudget)
    .option('--no-budget', 'go on with no budget')
    .option('--diff', 'show every diff, in full')
    .action(async (id: string, { budget, ...flags }: ReportFlags & { budget?: number | false }) => {
      const { followEval } = await import('./evals/follow');
      await (await session.host()).evals.resume({ id, budgetUsd: budget === false ? null : budget });
      await followEval(session, id, flags);
    });

  onEval('verdict', 'say how good a cell is, as an outcome of the revision and model that it ran')
    .argument('<case>', 'its name, or its number from 1')
    .argument('<column>', 'its label, or its number from 1')
    .addArgument(new Argument('<verdict>', 'it replaces the earlier one').choices([...VERDICTS, 'none']))
    .action(async (id: string, row: string, column: string, verdict: Verdict | 'none') => {
      const [{ evals }, { giveVerdict }] = [await session.host(), await import('./evals/verdict')];
      session.reply(await giveVerdict(evals, id, { case: row, column }, verdict === 'none' ? null : verdict));
    });

  onEval('delete', 'delete an eval, with its trials and their verdicts').action(async (id: string) => {
    await (await session.host()).evals.remove({ id });
    session.reply({ json: { ok: true, eval_id: id }, text: `Deleted eval ${id}.` });
  });
}
