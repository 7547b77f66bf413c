import { type Command, InvalidArgumentError } from 'commander';
import { formatDollars } from '#shared/format-cost';
import { LIMITS } from '#shared/limits';
import { addExamples } from '../../help';
import type { Session } from '../../session';
import { table } from '../../table';
import { programAt } from '../run';

function amount(typed: string): number {
  if (/^\d{1,9}(\.\d+)?$/.test(typed) && Number(typed) >= LIMITS.lowestCapUsd) return Number(typed);
  throw new InvalidArgumentError(
    `A cap is an amount of US dollars, such as 2.50, and at least ${LIMITS.lowestCapUsd}.`,
  );
}

export function addCapCommands(settings: Command, session: Session): void {
  const group = settings.command('caps').description('bound what one run of a program spends before it asks');
  addExamples(
    group,
    'settings caps list',
    'settings caps set release_notes 0.50',
    'settings caps remove release_notes',
  );

  async function show(): Promise<void> {
    const { caps } = await (await session.host()).models.settings();
    const rows = caps.map(({ program, capUsd }) => [program, `${formatDollars(capUsd)} a run`]);
    session.reply({
      json: { caps: caps.map(({ program, capUsd }) => ({ program, cap_usd: capUsd })) },
      text: rows.length > 0 ? table(rows) : 'No program has a spending cap.',
    });
  }

  /** A cap belongs to a name. One that outlasts its program can still be changed and removed. */
  async function save(typed: string, capUsd: number | null): Promise<void> {
    const { models } = await session.host();
    const hasCap = (await models.settings()).caps.some(({ program }) => program === typed);
    await models.setCap({ program: hasCap ? typed : await nameOf(typed), capUsd });
    await show();
  }

  async function nameOf(typed: string): Promise<string> {
    const host = await session.host();
    const program = await programAt(host, typed);
    if ('path' in program) return (await host.catalog.inspect(program)).snapshot.name;
    return (await host.catalog.find(typed)).entry.facts.name;
  }

  group.command('list').description('show the caps').action(show);

  group
    .command('set')
    .description('set the cap for new runs')
    .argument('<program>', 'its name, or a path to it')
    .argument('<usd>', 'US dollars for each run, with the programs that it calls', amount)
    .action(save);

  group
    .command('remove')
    .description('take the cap off')
    .argument('<program>')
    .action((typed: string) => save(typed, null));
}
