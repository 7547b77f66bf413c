import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Meter, Usage } from './sandbox';

/** `ps` is a process of its own, so one listing serves every tree for this long. */
const FRESH_MS = 500;

let latest: { at: number; listing: Promise<string | undefined> } | undefined;

function listProcesses(): Promise<string | undefined> {
  if (!latest || performance.now() - latest.at > FRESH_MS) {
    const listed = promisify(execFile)('/bin/ps', ['-A', '-o', 'pgid=', '-o', 'rss=', '-o', 'state=']);
    latest = { at: performance.now(), listing: listed.then(({ stdout }) => stdout).catch(() => undefined) };
  }
  return latest.listing;
}

/** Measures a process group, for a tree that has no namespace of its own. It misses a process that leaves the group. */
export const groupMeter =
  (group: number): Meter =>
  async () => {
    const listing = await listProcesses();
    return listing === undefined ? undefined : usageOfGroup(listing, group);
  };

/** Each line of the listing has a group, resident KiB and a state. */
export function usageOfGroup(listing: string, group: number): Usage {
  const members = listing
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([id]) => Number(id) === group);
  return {
    // A group that is newer than the listing is still starting.
    busy: members.length === 0 || members.some(([, , state = '']) => /^[RDU]/.test(state)),
    processes: members.length,
    threads: members.length,
    memoryBytes: members.reduce((total, [, kib]) => total + 1024 * Number(kib), 0),
  };
}
