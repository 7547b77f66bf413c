import type { Restored } from './restore';

export function describeRestore({ createdAt, previous, heldRuns, heldTriggers }: Restored): string {
  return [
    `Restored the backup of ${new Date(createdAt).toLocaleString()}.`,
    previous && `The data that it replaced is kept in ${previous}`,
    heldRuns > 0 && `${heldRuns} unfinished ${heldRuns === 1 ? 'run waits' : 'runs wait'} to be resumed or cancelled.`,
    heldTriggers > 0 &&
      `${heldTriggers} ${heldTriggers === 1 ? 'trigger waits' : 'triggers wait'} to be enabled again.`,
    'A backup holds no copies of the files that runs changed, so its runs cannot bring those back.',
    'A backup holds no keys. Those on this machine are unchanged; enter any others again in Settings.',
  ]
    .filter(Boolean)
    .join('\n');
}
