import type { Command } from 'commander';
import type { Check } from '#shared/contract/system';
import { addExamples } from '../help';
import { EXIT, type Session } from '../session';

export function addDoctorCommand(program: Command, session: Session): void {
  const doctor = program
    .command('doctor')
    .description('check Python, pytest, the sandbox and Git, and say how to mend each')
    .action(async () => {
      const checks = await (await session.host()).system.doctor();
      const ok = checks.every((check) => check.ok);
      session.reply({
        json: { ok, checks },
        text: checks.map(describe).join('\n'),
        exit: ok ? EXIT.success : EXIT.failure,
      });
    });
  addExamples(doctor, 'doctor', 'doctor --json');
}

function describe({ ok, label, detail, remedy }: Check): string {
  return `${ok ? '✓' : '✗'} ${label}: ${detail}${remedy ? `\n    ${remedy}` : ''}`;
}
