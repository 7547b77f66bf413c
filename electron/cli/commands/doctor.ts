import type { Command } from 'commander';
import type { Check } from '#shared/contract/system';
import { isFailure } from '#shared/failure';
import { dataFolder } from '../../base/paths';
import type { Host } from '../../host';
import { addExamples } from '../help';
import { EXIT, type Session } from '../session';

export function addDoctorCommand(program: Command, session: Session): void {
  const doctor = program
    .command('doctor')
    .description('check Python, pytest, the sandbox, Git and the database, and say how to mend each')
    .action(async () => {
      const checks = await session.host().then(checkAll, (error) => checkWithoutDatabase(session, error));
      const ok = checks.every((check) => check.ok);
      session.reply({
        json: { ok, checks },
        text: [...checks.map(describe), ...reassurance(checks)].join('\n'),
        exit: ok ? EXIT.success : EXIT.failure,
      });
    });
  addExamples(doctor, 'doctor', 'doctor --json');
}

const checkAll = async ({ system, storage }: Host): Promise<Check[]> => [
  ...(await system.doctor()),
  await storage.check(),
];

/** The other checks still have their say when the database does not open. */
async function checkWithoutDatabase({ installation }: Session, error: unknown): Promise<Check[]> {
  if (!isFailure(error)) throw error;
  const [{ createHost }, { failedDatabaseCheck }] = await Promise.all([
    import('../../host'),
    import('../../storage/check'),
  ]);
  const host = createHost({ home: dataFolder(process.env), resources: installation.resources, inMemory: true });
  return [...(await host.system.doctor().finally(host.close)), failedDatabaseCheck(error)];
}

const OPTIONAL = ['python', 'pytest', 'sandbox', 'git'];

/** So that a newcomer does not install all of it before a first run. */
function reassurance(checks: Check[]): string[] {
  const failed = checks.filter(({ ok }) => !ok);
  if (failed.length === 0 || !failed.every(({ id }) => OPTIONAL.includes(id))) return [];
  return ['', 'Only Python programs, commands and work with Git need what is missing. The rest works without it.'];
}

function describe({ ok, label, detail, remedy }: Check): string {
  return `${ok ? '✓' : '✗'} ${label}: ${detail}${remedy ? `\n    ${remedy}` : ''}`;
}
