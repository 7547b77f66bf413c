import { type Command, Option } from 'commander';
import type { ScheduleRule, Timing } from '#shared/contract/triggers';
import { parseTime } from '../../parse-time';
import type { Session } from '../../session';
import { parseDuration, parseWeekdays, parseWhole } from './arguments';
import { addGroup } from './common';
import { localTime, queuedReply, tickReply } from './replies';

interface TimingFlags {
  every?: number;
  cadenceSeconds?: number;
  time?: string;
  weekdays?: number[];
  cron?: string;
  timezone?: string;
  startsAt?: number;
}

export function addScheduleCommands(parent: Command, session: Session): void {
  const { group, create, answer } = addGroup(parent, session, {
    kind: 'schedule',
    description: 'run a program at an interval, on the calendar or by cron',
    examples: [
      'create nightly repo-preflight --time 02:30 --weekdays mon-fri --timezone Europe/Paris',
      'create tidy tidy_folder --every 3h --workdir ~/Downloads --allow write --misfire skip',
      'preview --cron "0 9 1 * *" --timezone America/New_York',
      'run nightly',
      'tick',
    ],
    ruleOf: (flags: TimingFlags & Pick<ScheduleRule, 'misfire'>, command) => ({
      kind: 'schedule',
      timing: timingOf(flags, command),
      misfire: flags.misfire,
      startsAt: flags.startsAt,
    }),
  });
  withTiming(create).addOption(
    new Option('--misfire <policy>', 'when several slots are due at once, run the latest or none')
      .choices(['fire-once', 'skip'])
      .default('fire-once'),
  );

  withTiming(group.command('preview').description('show the next times of a timing, without saving it'))
    .option('--count <n>', 'how many', parseWhole, 5)
    .action((flags: TimingFlags & { count: number }, command: Command) => {
      const timing = timingOf(flags, command);
      const zone = timing.kind === 'interval' ? undefined : timing.timezone;
      return answer(async (triggers) => {
        const { summary, times } = await triggers.preview({ timing, startsAt: flags.startsAt, count: flags.count });
        const text = [summary, ...times.map((time) => `  ${localTime(time, zone)}`)].join('\n');
        return { json: { summary, times: times.map((time) => new Date(time)) }, text };
      });
    });

  group
    .command('run')
    .description("queue a run now, with the schedule's input and grants")
    .argument('<id>', 'the schedule')
    .action((id: string) => answer(async (triggers) => queuedReply((await triggers.runNow({ id })).runId)));

  group
    .command('tick')
    .description('queue the runs that are due, as the app and the worker do by themselves')
    .option('--at <time>', 'act as if it were this RFC 3339 time', parseTime)
    .action(({ at }: { at?: number }) => answer(async (triggers) => tickReply(await triggers.tickSchedules(at))));
}

function withTiming(command: Command): Command {
  const intervals = ['every', 'cadenceSeconds'];
  const options = [
    new Option('--every <duration>', 'an interval from 1m to 31d').argParser(parseDuration),
    new Option('--cadence-seconds <n>', 'an interval in seconds').argParser(parseWhole).conflicts('every'),
    new Option('--time <HH:mm>', 'a time of day').conflicts(intervals),
    new Option('--weekdays <days>', 'with --time, days such as mon-fri or 1,3,5')
      .argParser(parseWeekdays)
      .conflicts([...intervals, 'cron']),
    new Option('--cron <expression>', 'minute, hour, day, month and weekday').conflicts([...intervals, 'time']),
    new Option('--timezone <name>', "an IANA time zone; this computer's by default").conflicts(intervals),
    new Option('--starts-at <time>', 'the RFC 3339 time at which it begins').argParser(parseTime),
  ];
  for (const option of options) command.addOption(option);
  return command;
}

function timingOf(flags: TimingFlags, command: Command): Timing {
  const { time, weekdays = [], cron, timezone = Intl.DateTimeFormat().resolvedOptions().timeZone } = flags;
  const seconds = flags.every ?? flags.cadenceSeconds;
  if (seconds !== undefined) return { kind: 'interval', seconds };
  if (time !== undefined) return { kind: 'calendar', time, weekdays, timezone };
  if (cron !== undefined) return { kind: 'cron', expression: cron, timezone };
  return command.error('say when, with --every, --time or --cron');
}
