import { revealed } from '#shared/text';
import { EXIT, type Reply, type Session } from '../../session';

export async function update(session: Session, path: string): Promise<Reply> {
  const result = await (await session.host()).authoring.update({ path });
  const { name, revision, changed, conflicts } = result;
  const ok = conflicts.length === 0;
  const lines = [
    ...changed.filter((file) => !conflicts.includes(file)).map((file) => `updated   ${revealed(file)}`),
    ...conflicts.map((file) => `conflict  ${revealed(file)}`),
    ok
      ? `✓ These files have all of ${name} at ${revision}`
      : `✗ You and ${revision.slice(0, 7)} changed the same parts. Choose what stays in those files.`,
  ];
  return { json: { ok, ...result }, text: lines.join('\n'), exit: ok ? EXIT.success : EXIT.failure };
}
