import { type Command, Option } from 'commander';
import type { RunStatus, RunSummary } from '#shared/contract/runs';
import { revealed } from '#shared/text';
import { summaryJson } from '../../../runs/views/run-json';
import { parseDay } from '../../parse-time';
import type { Session } from '../../session';
import { table } from '../../table';
import { parseCount } from '../run-arguments';

const STATUSES: RunStatus[] = [
  'queued',
  'running',
  'waiting',
  'uncertain',
  'interrupted',
  'completed',
  'failed',
  'cancelled',
];
const PAGE = 50;

type Day = ReturnType<typeof parseDay>;

type ListOptions = {
  program?: string;
  search?: string;
  status?: RunStatus[];
  from?: Day;
  to?: Day;
  limit?: number;
  before?: string;
  all?: boolean;
};

export function addListCommand(group: Command, session: Session): void {
  group
    .command('list')
    .description('list runs, newest first')
    .option('--program <name>', 'only those of this program')
    .option('--search <words>', "only those with these words in the program's name, the input or the id")
    .option('--from <day>', 'only those started on this day or later, as YYYY-MM-DD', parseDay)
    .option('--to <day>', 'only those started on this day or earlier', parseDay)
    .addOption(new Option('--status <status...>', 'only those with this status').choices(STATUSES))
    .option('--limit <count>', `only the latest (default: ${PAGE}, and all with --json)`, parseCount)
    .option('--before <id>', 'only those older than this run')
    .addOption(new Option('--all', 'all of them, and not one page').conflicts('limit'))
    .action(async ({ program, search, status, from, to, limit, before, all }: ListOptions) => {
      const { runs } = await session.host();
      const most = limit ?? (all || session.json ? Infinity : PAGE);
      // One more than is shown tells whether there is another page.
      const listed = await runs.list({
        program,
        search,
        statuses: status,
        since: from?.since,
        until: to?.until,
        before,
        limit: Math.min(most + 1, Number.MAX_SAFE_INTEGER),
      });
      const found = listed.slice(0, most);
      const row = (run: RunSummary): string[] => [
        run.id,
        revealed(run.program),
        run.status,
        new Date(run.createdAt).toLocaleString(),
        revealed(run.subject),
      ];
      const text =
        found.length > 0 ? table([['ID', 'PROGRAM', 'STATUS', 'STARTED', 'INPUT'], ...found.map(row)]) : 'No runs.';
      session.reply({ json: { runs: found.map(summaryJson) }, text });
      if (listed.length > most && !session.json) {
        session.progress(`There are older runs. For the next page, use --before ${found.at(-1)?.id}\n`);
      }
    });
}
