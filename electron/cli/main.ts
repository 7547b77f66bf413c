import { Command, CommanderError } from 'commander';
import { Failure } from '#shared/failure';
import { version } from '../../package.json';
import { installationAt } from '../base/installation';
import { addAppCommands } from './commands/app';
import { addAuthorCommands } from './commands/author';
import { addBackupCommands } from './commands/backup';
import { addCompletionCommands } from './commands/completion';
import { addConnectionCommands } from './commands/connections';
import { addDoctorCommand } from './commands/doctor';
import { addEvalCommands } from './commands/evals';
import { addMcpCommand } from './commands/mcp';
import { addOafCommands } from './commands/oaf';
import { addOutcomeCommands } from './commands/outcomes';
import { addRunCommands } from './commands/runs';
import { addSettingsCommands } from './commands/settings';
import { addSourceCommands } from './commands/sources';
import { addStorageCommands } from './commands/storage';
import { addTriggerCommands } from './commands/triggers';
import { addWorkerCommand } from './commands/worker';
import { addWorkflowCommands } from './commands/workflows';
import { exampleText } from './help';
import { createSession, EXIT, type Session } from './session';

const COMMANDS = [
  addAppCommands,
  addWorkflowCommands,
  addSourceCommands,
  addConnectionCommands,
  addRunCommands,
  addOafCommands,
  addAuthorCommands,
  addTriggerCommands,
  addOutcomeCommands,
  addEvalCommands,
  addWorkerCommand,
  addMcpCommand,
  addSettingsCommands,
  addStorageCommands,
  addBackupCommands,
  addDoctorCommand,
  addCompletionCommands,
];

const OVERVIEW = `${exampleText([
  'workflows list',
  'run release_notes --task v1.0..HEAD',
  'sources bind ~/code/team-workflows',
  'workflows publish ./weekly_report',
])}

With no command, the app opens. Add --help to any command for its own examples.
Exit status: 0 success, 1 failure, 2 bad usage, 3 a run that is waiting or uncertain.
The data folder is REPERTOIRE_HOME, if that is set.`;

export function createProgram(session: Session): Command {
  const program = new Command('repertoire')
    .description('Keep, trust and run agent workflows.')
    .version(version, '-v, --version')
    .option('--json', 'print one JSON value on stdout, for failures too')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError() {} })
    .addHelpText('after', OVERVIEW)
    .exitOverride();
  for (const add of COMMANDS) add(program, session);
  return program;
}

/** Runs the `repertoire` command of the installation at `root`. */
export async function main(root: string, args: string[]): Promise<void> {
  const beforeOperands = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const session = createSession(installationAt(root), beforeOperands.includes('--json'));
  const program = createProgram(session);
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
