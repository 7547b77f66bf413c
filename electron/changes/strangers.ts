// A file that a command moves out of an ignored folder looks new. To undo that would delete the only one there is.
import type { Stats } from 'node:fs';
import type { PathState } from '#shared/contract/changes';
import type { Command } from './attribution';
import { tickOf } from './image';
import type { Survey } from './survey';

export type IsStranger = (state: PathState | null, stats?: Stats) => boolean;

/** Such a file is older than the commands, and was at no recorded path. Call this before the image is brought up to date. */
export function strangersIn({ findings }: Survey, commands: Command[]): IsStranger {
  if (commands.length === 0 || !findings.some(({ entry }) => entry.state?.kind === 'left_out')) return () => false;
  const began = Math.min(...commands.map(({ beganAt }) => beganAt));
  const known = new Set(
    findings.flatMap(({ entry: { state, stamp } }) => (state?.kind === 'file' ? [stamp?.[3], state.digest] : [])),
  );
  return (state, stats) => {
    if (state?.kind !== 'file' || !stats || known.has(stats.ino) || known.has(state.digest)) return false;
    return stats.birthtimeMs > 0 && stats.birthtimeMs < began - tickOf(stats);
  };
}
