import { type Command, Option } from 'commander';
import type { SubscriptionRule } from '#shared/contract/triggers';
import { EVENT_TYPES } from '#shared/event-types';
import type { Session } from '../../session';
import { parseWhole } from './arguments';
import { addGroup } from './common';
import { tickReply } from './replies';

export function addSubscriptionCommands(parent: Command, session: Session): void {
  const { group, create, answer } = addGroup(parent, session, {
    kind: 'subscription',
    description: 'run a program when a run finishes or a program is published',
    examples: [
      'create notes release_notes --event-type run.completed.v1 --of repo-preflight --task v1.0..HEAD',
      'tick',
    ],
    ruleOf: ({ eventType, of, streamPrefix, afterSequence }: Omit<SubscriptionRule, 'kind'>) => ({
      kind: 'subscription',
      ...{ eventType, of, streamPrefix, afterSequence },
    }),
  });
  create
    .addOption(new Option('--event-type <type>', 'what it answers').choices(EVENT_TYPES).makeOptionMandatory())
    .option('--of <program>', 'only events of the program with this name')
    .option('--stream-prefix <prefix>', 'only events whose stream, program:NAME, starts so')
    .option('--after-sequence <n>', 'also answer past events after this one; 0 means all', parseWhole);

  group
    .command('tick')
    .description('take each subscription to its next event, as the app and the worker do by themselves')
    .action(() => answer(async (triggers) => tickReply(await triggers.tickSubscriptions())));
}
