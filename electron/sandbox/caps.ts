import { availableParallelism, totalmem } from 'node:os';
import { numberSetting } from '../base/settings';
import type { Caps } from './sandbox';

export const MIB = 2 ** 20;
const PROCESSES = 1024;
const THREADS_PER_PROCESS = 16;

export const SETTINGS = {
  memory: 'REPERTOIRE_COMMAND_MEMORY_MIB',
  processes: 'REPERTOIRE_COMMAND_PROCESSES',
  width: 'REPERTOIRE_COMMAND_WIDTH',
} as const;

/** A container may allow less than the machine has. */
const machineMemory = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

/** Each cap is the one asked for, else the one set in the environment, else the default. */
export function capsFor(asked: Partial<Caps>, env: NodeJS.ProcessEnv): Caps {
  const processes = asked.processes ?? numberSetting(env, SETTINGS.processes) ?? PROCESSES;
  return {
    memoryBytes:
      asked.memoryBytes ?? (numberSetting(env, SETTINGS.memory) ?? Math.floor(machineMemory() / 2 / MIB)) * MIB,
    processes,
    // Few processes are no reason for few threads: one Java process may have hundreds.
    threads: asked.threads ?? THREADS_PER_PROCESS * Math.max(processes, PROCESSES),
  };
}

/** How many commands may be busy at once. */
export const queueWidth = (env: NodeJS.ProcessEnv): number =>
  numberSetting(env, SETTINGS.width) ?? Math.max(8, 2 * availableParallelism());
