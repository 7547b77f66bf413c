import type { Command } from 'commander';
import { addExamples } from '../../help';
import type { Session } from '../../session';
import { type EvalFlags, parseBudget } from '../evals/flags';
import { parseAbilities } from '../run-arguments';
import { addRunFlags } from '../run-flags';

export function addEvalCommand(workflows: Command, session: Session): void {
  const command = workflows
    .command('eval')
    .description('try every case on every program and model, and compare the results')
    .argument(
      '<programs...>',
      'each is NAME, NAME@VERSION, NAME@COMMIT, or a path, which is consent to run what is there',
    )
    .option('--cases <file>', 'a YAML or JSON list of cases, or JSON Lines')
    .option('--runs <runs...>', 'take past runs as the cases, with their outputs as the baseline')
    .option('--model <models...>', 'ask these, as provider/name, in place of whatever the programs name')
    .option('--same', "check that each output is exactly its past run's")
    .option('--judge <criterion>', 'have a model check this of every output')
    .option('--judge-model <model>', 'the model that judges, in place of the default')
    .option('--budget <dollars>', 'stop once this much is spent', parseBudget)
    .option('--workdir <dir>', "the folder of which each trial gets a copy (default: this one, or a past run's)")
    .option('--allow <abilities>', 'with network, trials may read from the network', parseAbilities)
    .option('--diff', 'show every diff, in full')
    .addHelpText('after', '\nExit status: 0 when every cell passed, 1 otherwise, 2 bad usage. Ctrl+C cancels the eval.')
    .action(async (programs: string[], flags: EvalFlags) => {
      if ((flags.cases === undefined) === (flags.runs === undefined))
        command.error('give either --cases FILE or --runs ID…');
      await (await import('../evals/start')).startEval(session, programs, flags);
    });
  addExamples(
    addRunFlags(command),
    'workflows eval support_triage ./support_triage.yaml --cases cases.yaml',
    'workflows eval support_triage --cases cases.jsonl --model openai/gpt-4o openai/gpt-4o-mini --budget 2',
    'workflows eval ./report.program.ts --runs ID --judge "The totals are unchanged"',
  );
}
