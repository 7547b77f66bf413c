import type { Argument, Command, Option } from 'commander';
import type { Host } from '../host';
import { pathOf } from './help';

export type Candidate = { value: string; description?: string };

/** `files` leaves paths to the shell, which knows how to quote them. */
export type Completion = { candidates: Candidate[]; files?: boolean };

type Lookup = (host: Host) => Promise<Candidate[]>;

const RECENT_RUNS = 50;

const programs: Lookup = async ({ catalog }) =>
  (await catalog.list()).programs.map(({ reference, summary }) => ({ value: reference, description: summary }));
const runs: Lookup = async (host) =>
  (await host.runs.list({ limit: RECENT_RUNS })).map(({ id, program, status }) => ({
    value: id,
    description: `${program}, ${status}`,
  }));
const sources: Lookup = async (host) =>
  (await host.sources.list()).map(({ label, path }) => ({ value: label, description: path }));
const evals: Lookup = async (host) =>
  (await host.evals.list({})).map(({ id, columns, status }) => ({
    value: id,
    description: `${columns[0]?.program}, ${status}`,
  }));
const servers: Lookup = async ({ tools }) => (await tools.servers()).map(({ name }) => ({ value: name }));
const formats: Lookup = async ({ catalog }) =>
  (await catalog.formats()).map(({ id, label }) => ({ value: id, description: label }));
const connections: Lookup = async (host) =>
  (await host.connections.list()).map(({ name, url }) => ({ value: name, description: url }));
const presets: Lookup = async (host) =>
  (await host.connections.presets()).presets.map(({ name, label }) => ({ value: name, description: label }));
const schemes: Lookup = async () =>
  ['bearer', 'basic', 'header:', 'query:', 'oauth', 'none'].map((value) => ({ value }));

/** By the name of the argument, or of the option's value, after the command that takes it. */
const LOOKUPS: [RegExp, Lookup][] = [
  [/ programs?$|^workflows (show|favorite) name$/, programs],
  [/ runs?$|^(runs|workflows) (?!grants)\S+ id$/, runs],
  [/ eval$/, evals],
  [/ source$/, sources],
  [/^mcp \S+ server$/, servers],
  [/ format$/, formats],
  [/ connection$/, connections],
  [/^connections add (name|preset)$/, presets],
  [/^connections add scheme$/, schemes],
];
const PATHS = / (file|path|folder|dir)$|(^| )run program$| eval programs$/;

/** What may stand where the last of `words` is being typed. The words are those after `repertoire`. */
export async function complete(root: Command, words: string[], host: () => Promise<Host>): Promise<Completion> {
  const typed = words.at(-1) ?? '';
  const { command, position, option } = locate(root, words.slice(0, -1));
  const help = command.createHelp();
  const matching = (candidates: Candidate[]): Candidate[] => candidates.filter(({ value }) => value.startsWith(typed));

  if (!option && typed.startsWith('-')) {
    const options = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
    return {
      candidates: matching(options.flatMap(({ long, description }) => (long ? { value: long, description } : []))),
    };
  }
  if (!option && position === 0 && command.commands.length > 0) {
    const commands = help.visibleCommands(command);
    return { candidates: matching(commands.map((each) => ({ value: each.name(), description: each.description() }))) };
  }
  const slot = option ?? argumentAt(command, position);
  if (!slot) return { candidates: [] };
  if (slot.argChoices) return { candidates: matching(slot.argChoices.map((value) => ({ value }))) };
  const name = 'flags' in slot ? /[<[]([\w-]+)/.exec(slot.flags)?.[1] : slot.name();
  const place = [...pathOf(command), name].join(' ');
  const lookup = LOOKUPS.find(([pattern]) => pattern.test(place))?.[1];
  const candidates = lookup ? matching(await lookup(await host())) : [];
  return { candidates, files: candidates.length === 0 && PATHS.test(place) };
}

/** The command that the words reach, how many arguments it has, and the option that still lacks its value. */
function locate(root: Command, words: string[]): { command: Command; position: number; option?: Option } {
  let [command, position] = [root, 0];
  let option: Option | undefined;
  for (const word of words) {
    const subcommand = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
    if (option) option = undefined;
    else if (word.startsWith('-')) {
      option = command.options.find(({ long, short, required }) => required && (word === long || word === short));
    } else if (subcommand && position === 0) command = subcommand;
    else position += 1;
  }
  return { command, position, option };
}

function argumentAt({ registeredArguments: all }: Command, position: number): Argument | undefined {
  return all[position] ?? all.find(({ variadic }) => variadic);
}
