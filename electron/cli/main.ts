import { Command, CommanderError } from 'commander';
import { Failure } from '#shared/failure';
import { version } from '../../package.json';
import { installationAt } from '../installation';
import { addAppCommands } from './commands/app';
import { addAuthorCommands } from './commands/author';
import { addDoctorCommand } from './commands/doctor';
import { addOafCommands } from './commands/oaf';
import { addOutcomeCommands } from './commands/outcomes';
import { addRunCommands } from './commands/runs';
import { addSourceCommands } from './commands/sources';
import { addTriggerCommands } from './commands/triggers';
import { addWorkerCommand } from './commands/worker';
import { addWorkflowCommands } from './commands/workflows';
import { createSession, EXIT } from './session';

const COMMANDS = [
  addAppCommands,
  addWorkflowCommands,
  addSourceCommands,
  addRunCommands,
  addOafCommands,
  addAuthorCommands,
  addTriggerCommands,
  addOutcomeCommands,
  addWorkerCommand,
  addDoctorCommand,
];

/** Runs the `repertoire` command of the installation at `root`. */
export async function main(root: string, args: string[]): Promise<void> {
  const session = createSession(installationAt(root), args.includes('--json'));
  const program = new Command('repertoire')
    .description('Keep, trust and run agent workflows.')
    .version(version, '-v, --version')
    .option('--json', 'print one JSON value on stdout, for failures too')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError() {} })
    .exitOverride();
  for (const add of COMMANDS) add(program, session);

  try {
    const hasCommand = args.some((arg) => arg !== '--json');
    await program.parseAsync(hasCommand ? args : ['app', ...args], { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) session.fail(error);
    else if (error.exitCode !== 0) session.fail(usageFailure(error), EXIT.usage);
  } finally {
    await session.close();
  }
}

function usageFailure({ code, message }: CommanderError): Failure {
  const cause = code === 'commander.help' ? 'a command is missing' : message.replace(/^error: /, '');
  return new Failure('usage', `repertoire: ${cause}\nAdd --help to see how it is used.`);
}
