import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { type Ability, orderAbilities } from '#shared/abilities';
import type { TemporalServer } from '#shared/contract/engines';
import { addExamples } from '../help';
import { interrupted, type Session } from '../session';
import { parseAbilities } from './run-arguments';
import { addTemporalOptions, serverOf, type TemporalOptions } from './temporal-options';

interface WorkerOptions extends TemporalOptions {
  workdir?: string[];
  ceiling?: Ability[];
  unconfined?: boolean;
  trustProfiles?: boolean;
}

const DEFAULT_CEILING: Ability[] = ['read', 'model'];
const READY = 'Press Ctrl+C to stop it.';

export function addWorkerCommand(program: Command, session: Session): void {
  const command = program
    .command('worker')
    .description('serve triggers, timers and queued runs with no window, or the runs on a Temporal server')
    .action((options: WorkerOptions) => {
      const server = serverOf(options);
      return server ? serveTemporal(session, server, options) : serveDataFolder(session);
    });
  addTemporalOptions(
    command,
    'take runs from this Temporal server',
    new Option('--workdir <dir>', 'offer this working folder to runs; may be repeated').argParser(
      (folder, earlier: string[] = []) => [...earlier, folder],
    ),
    new Option(
      '--ceiling <abilities>',
      `the most that a run can be granted here (default: ${DEFAULT_CEILING})`,
    ).argParser(parseAbilities),
    new Option('--unconfined', 'on a system with no sandbox, accept the runs that consent to that'),
    new Option('--trust-profiles', "accept sandbox profiles that name this machine's programs and variables"),
  );
  addExamples(
    command,
    'worker',
    'worker --temporal localhost:7233',
    'worker --temporal localhost:7233 --workdir /srv/checkout --ceiling read,write,model --blobs /mnt/blobs',
  );
}

async function serveDataFolder(session: Session): Promise<void> {
  const stop = interrupted();
  await session.host({ resident: true });
  session.reply({ json: { ready: true }, text: `The worker is ready. ${READY}` });
  // A host's own timers never hold a process open.
  const stayAlive = setInterval(() => {}, 2 ** 30);
  await stop;
  clearInterval(stayAlive);
}

async function serveTemporal(session: Session, server: TemporalServer, options: WorkerOptions): Promise<void> {
  const { workdir: workdirs = [], unconfined = false, trustProfiles = false } = options;
  const ceiling = orderAbilities(options.ceiling ?? DEFAULT_CEILING);
  const workflowsPath = join(session.installation.root, 'out', 'workflow.js');
  const { engines } = await session.host();
  const worker = await engines.startWorker({ server, workdirs, ceiling, unconfined, trustProfiles, workflowsPath });
  const stop = interrupted();
  const text = [
    `The worker is taking runs from ${server.address}. ${READY}`,
    `Ceiling: ${ceiling.join(', ')}`,
    `Task queues: ${worker.taskQueues.join(', ')}`,
  ];
  session.reply({ json: { ready: true, task_queues: worker.taskQueues, ceiling }, text: text.join('\n') });
  await Promise.race([stop, worker.ended]);
  session.progress('Stopping once the effects under way have ended.\n');
  await worker.stop();
}
