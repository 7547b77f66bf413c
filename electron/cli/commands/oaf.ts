import { type Command, Option } from 'commander';
import type { Ability } from '#shared/abilities';
import { Failure } from '#shared/failure';
import { addExamples } from '../help';
import type { Session } from '../session';
import { parseAbilities } from './run-arguments';

export interface OafOptions {
  target?: 'ir' | 'langgraph' | 'native';
  input?: string;
  output?: string;
  workdir?: string;
  allow?: Ability[];
  defaultModel?: boolean;
}

/** OpenAgentFlow also takes `-i=FILE` and `-o=FILE`. */
const filePath = (value: string): string => value.replace(/^=/, '');

export function addOafCommands(program: Command, session: Session): void {
  const oaf = program
    .command('oaf')
    .description('parse, check, export and run an OpenAgentFlow file')
    // Scripts written for OpenAgentFlow expect 1 for every failure, bad usage included.
    .exitOverride((error) => {
      if (error.exitCode === 0) throw error;
      throw new Failure('usage', `repertoire oaf: ${error.message.replace(/^error: /, '')}\nAdd --help for its usage.`);
    });
  addExamples(
    oaf,
    'oaf parse triage.oaf',
    'oaf validate triage.oaf',
    'oaf compile triage.oaf --target langgraph -o triage.py',
    'oaf graph triage.oaf -o triage.dot',
    'oaf run triage.oaf -i ticket.json',
  );

  const verb = (name: string, description: string): Command =>
    oaf.command(name).description(description).argument('<file>', 'the .oaf file');

  function withInput(command: Command, targets: string[], act: (file: string, options: OafOptions) => Promise<void>) {
    return command
      .argument('[input]', 'the same as --input')
      .addOption(new Option('-t, --target <target>', `${targets[0]} unless given`).choices(targets))
      .addOption(new Option('--runtime <target>', 'the same as --target').choices(targets))
      .option('-i, --input <file>', 'a JSON object of starting values (default: OAF_INPUT_FILE)', filePath)
      .action((file: string, input: string | undefined, { runtime, ...options }) =>
        act(file, { target: runtime, input: input ?? (process.env.OAF_INPUT_FILE || undefined), ...options }),
      );
  }

  const inspect = () => import('./oaf/inspect');
  const output = ['-o, --output <file>', 'write to this file', filePath] as const;

  verb('parse', 'print the syntax tree, with no validation').action(async (file: string) =>
    (await inspect()).parse(session, file),
  );
  verb('validate', 'report errors and warnings').action(async (file: string) =>
    (await inspect()).validate(session, file),
  );
  withInput(verb('compile', 'print the IR, or a LangGraph script'), ['ir', 'langgraph'], async (file, options) =>
    (await inspect()).compile(session, file, options),
  ).option(...output);
  verb('graph', 'print the flow as Graphviz DOT')
    .option(...output)
    .action(async (file: string, options: OafOptions) => (await inspect()).graph(session, file, options));
  withInput(verb('run', 'run it, and print the final state'), ['native', 'langgraph'], async (file, options) =>
    (await import('./oaf/run')).run(session, file, options),
  )
    .option('--workdir <dir>', 'the folder that tools work in (default: the current one)')
    .option('--allow <abilities>', 'grant any of write,command,network for the whole run', parseAbilities)
    .option('--default-model', 'use the default model wherever a named one is not connected');

  oaf.helpCommand(true).allowExcessArguments();
  oaf.action(() => (oaf.args.length > 0 ? oaf.error(`unknown command '${oaf.args[0]}'`) : oaf.help()));
}
