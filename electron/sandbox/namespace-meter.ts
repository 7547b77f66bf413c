import { readdirSync, readFileSync, statfsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createPace } from '../base/pace';
import type { Meter } from './sandbox';

const KIB = 1024;
/** What the kernel keeps for a file in memory, even an empty one. */
const INODE_BYTES = 1024;
/** A child shows its parent's memory as its own until it has started its program. */
const SPAWN_MS = 20;
/** Enough to tell whether a process is at work. */
const THREADS_SAMPLED = 64;
/** Shared memory that is no file in a folder: an anonymous mapping, a memfd or a System V segment. */
const UNNAMED_SHARED = /^\S+ ...s .* (\/dev\/zero|\/memfd:|\/SYSV|\[anon_shmem:)/;

interface Process {
  folder: string;
  status: string;
}

/**
 * Measures the sandbox that the process `launcher` has built, through the sandbox's own /proc. That lists all of its
 * processes, however they detach, and no others. `places` are its folders whose files live in memory.
 */
export function namespaceMeter(launcher: number, places: string[]): Meter {
  let init: string | undefined;
  return async () => {
    init ??= childOf(launcher);
    if (!init) return undefined;
    const root = `/proc/${init}/root`;
    const pace = createPace();
    const processes: Process[] = [];
    let busy = false;
    // Process 1 is bubblewrap's own.
    for (const pid of idsIn(`${root}/proc`).filter((id) => id !== '1')) {
      const folder = `${root}/proc/${pid}`;
      const status = read(`${folder}/status`);
      if (status) processes.push({ folder, status });
      busy ||= isBusy({ folder, status });
      await pace();
    }
    const files = sum(places.map((place) => bytesIn(root + place)));
    return {
      busy,
      processes: processes.length,
      threads: sum(processes.map(({ status }) => field(status, 'Threads'))),
      memoryBytes: files + sum(processes.map(roughMemory)),
      async exactMemory() {
        await sleep(SPAWN_MS);
        let total = files;
        for (const each of processes) total += await exactMemory(each);
        return total;
      },
    };
  };
}

/** Counts a page once for each process that shares it. Pages of files on disk are left out: the kernel can drop them. */
const roughMemory = ({ status }: Process): number => KIB * field(status, 'RssAnon|RssShmem|VmSwap|VmPTE');

/** Divides each page among the processes that share it, for which the kernel walks them all. */
async function exactMemory({ folder, status }: Process): Promise<number> {
  try {
    const own = field(await readFile(`${folder}/smaps_rollup`, 'latin1'), 'Pss_Anon|SwapPss');
    const mappings = field(status, 'RssShmem') > 0 ? await readFile(`${folder}/smaps`, 'latin1') : '';
    const shared = mappings.split(/^(?=[\da-f]+-)/m).filter((mapping) => UNNAMED_SHARED.test(mapping));
    return KIB * (own + field(shared.join(''), 'Pss') + field(status, 'VmPTE'));
  } catch {
    // It has ended, and then has no status either, or it keeps its mappings private.
    return roughMemory({ folder, status: read(`${folder}/status`) });
  }
}

/** Whether a thread is running, ready to, or waiting for the disk. In Go and Java the first thread mostly sleeps. */
function isBusy({ folder, status }: Process): boolean {
  const isAtWork = (text: string): boolean => /^State:\s+[RD]/m.test(text);
  if (field(status, 'Threads') <= 1) return isAtWork(status);
  const threads = idsIn(`${folder}/task`).slice(0, THREADS_SAMPLED);
  return threads.some((id) => isAtWork(read(`${folder}/task/${id}/status`)));
}

function childOf(parent: number): string | undefined {
  const all = idsIn('/proc');
  // Numbers rise until they wrap around, so the child is nearly always the first one tried.
  const likelyFirst = [...all.filter((id) => Number(id) > parent), ...all.filter((id) => Number(id) < parent)];
  return likelyFirst.find((id) => field(read(`/proc/${id}/status`), 'PPid') === parent);
}

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

/** The sum of the lines `Name: 123` whose name matches. */
const field = (text: string, names: string): number =>
  sum([...text.matchAll(new RegExp(`^(?:${names}):\\s+(\\d+)`, 'gm'))].map(([, value]) => Number(value)));

/** A process may end at any instant, and its files go with it. */
function unlessGone<Value>(look: () => Value, otherwise: Value): Value {
  try {
    return look();
  } catch {
    return otherwise;
  }
}

const read = (path: string): string => unlessGone(() => readFileSync(path, 'utf8'), '');

const idsIn = (folder: string): string[] => unlessGone(() => readdirSync(folder), []).filter((id) => /^\d+$/.test(id));

const bytesIn = (place: string): number =>
  unlessGone(() => {
    const { blocks, bfree, bsize, files, ffree } = statfsSync(place);
    return (blocks - bfree) * bsize + (files - ffree) * INODE_BYTES;
  }, 0);
