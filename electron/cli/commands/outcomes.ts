import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import type { Grouping, Verdict } from '#shared/contract/outcomes';
import { addExamples } from '../help';
import { parseTime } from '../parse-time';
import type { Session } from '../session';
import { comparisonReply, listReply, recordReply } from './outcomes/replies';
import { parseCount } from './run-arguments';

// Repeated from the contract, whose schemas would slow the start of every command.
export const VERDICTS: Verdict[] = ['positive', 'corrected', 'negative', 'inconclusive'];
const GROUPINGS: Grouping[] = ['revision', 'model', 'step'];
const DAY_MS = 86_400_000;

function parseNumber(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError('It must be a number from 0.');
  return Number(text);
}

const parseDays = (text: string): number => parseNumber(text) * DAY_MS;

export function addOutcomeCommands(program: Command, session: Session): void {
  const group = program.command('outcomes').description('record how runs turned out, and compare revisions and models');
  addExamples(
    group,
    'outcomes record ID positive',
    'outcomes record ID corrected --step 3 --note "The date was wrong"',
    'outcomes record ID negative --type reopened --source helpdesk --key ticket-812',
    'outcomes list --program support_triage',
    'outcomes compare support_triage --by model',
  );

  group
    .command('record')
    .description('record a verdict on a run that has ended, or on one of its attempts')
    .argument('<run>', 'its id')
    .addArgument(new Argument('<verdict>', 'how it turned out').choices(VERDICTS))
    .option('--step <number>', 'judge this attempt, as "runs show" numbers it', parseCount)
    .option('--type <type>', 'what is judged, in your own word (default: "quality")')
    .option('--reason <code>', 'why, as a short code of your own')
    .option('--note <text>', 'why, in words')
    .option('--critical', 'mark it as critical')
    .option('--score <basis-points>', 'your own score, from 0 to 10000', parseNumber)
    .option('--source <name>', 'who or what gives the verdict', 'cli')
    .option('--evidence <reference...>', 'links or ids that back it')
    .option('--observed-at <time>', 'when it became known, if not now', parseTime)
    .option('--key <key>', 'an idempotency key: the same request under it is recorded once')
    .action(async (runId: string, verdict: Verdict, { key, score, ...flags }) => {
      const { outcomes } = await session.host();
      session.reply(recordReply(await outcomes.record({ ...flags, runId, verdict, id: key, scoreBasisPoints: score })));
    });

  group
    .command('list')
    .description('list outcomes, newest first')
    .option('--program <name>', 'only those of this program')
    .option('--run <id>', 'only those of this run')
    .option('--type <type>', 'only those of this type')
    .option('--since <time>', 'only those recorded then or later', parseTime)
    .option('--until <time>', 'only those recorded then or earlier', parseTime)
    .option('--limit <count>', 'only the latest', parseCount)
    .action(async ({ run, ...filter }) => {
      const { outcomes } = await session.host();
      session.reply(listReply(await outcomes.list({ ...filter, runId: run })));
    });

  group
    .command('compare')
    .description("compare a program's revisions, models or steps by verdicts, duration and cost")
    .argument('<program>', 'its name')
    .addOption(new Option('--by <grouping>', 'what to compare').choices(GROUPINGS).default('revision'))
    .option('--type <type>', 'which outcomes to count (default: "quality", or else the first in use)')
    .option('--window-days <days>', 'coverage: how far back to look (default: 30)', parseDays)
    .option('--lag-days <days>', 'coverage: how long a verdict may take (default: 7)', parseDays)
    .option('--min-concluded <count>', 'coverage: how many must have a verdict (default: 5)', parseNumber)
    .option('--max-unresolved <basis-points>', 'coverage: the share that may lack one (default: 5000)', parseNumber)
    .action(async (name: string, { by, type, windowDays, lagDays, minConcluded, maxUnresolved }) => {
      const { outcomes } = await session.host();
      const policy = {
        windowMs: windowDays,
        maximumLagMs: lagDays,
        minimumConcluded: minConcluded,
        maximumUnresolvedBasisPoints: maxUnresolved,
      };
      session.reply(comparisonReply(name, by, await outcomes.compare({ program: name, by, type, policy })));
    });
}
