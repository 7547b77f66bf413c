import { availableParallelism, totalmem } from 'node:os';
import { Failure } from '#shared/failure';
import type { Caps } from './sandbox';

export const MIB = 2 ** 20;
const PROCESSES = 1024;
const THREADS_PER_PROCESS = 16;

export const SETTINGS = {
  memory: 'REPERTOIRE_COMMAND_MEMORY_MIB',
  processes: 'REPERTOIRE_COMMAND_PROCESSES',
  width: 'REPERTOIRE_COMMAND_WIDTH',
} as const;

function setting(env: NodeJS.ProcessEnv, name: string): number | undefined {
  const text = env[name]?.trim();
  if (!text) return undefined;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new Failure('invalid_setting', `${name} must be a whole number from 1 to 999999999, but is "${text}".`);
}

/** A container may allow less than the machine has. */
const machineMemory = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

/** Each cap is the one asked for, else the one set in the environment, else the default. */
export function capsFor(asked: Partial<Caps>, env: NodeJS.ProcessEnv): Caps {
  const processes = asked.processes ?? setting(env, SETTINGS.processes) ?? PROCESSES;
  return {
    memoryBytes: asked.memoryBytes ?? (setting(env, SETTINGS.memory) ?? Math.floor(machineMemory() / 2 / MIB)) * MIB,
    processes,
    // Few processes are no reason for few threads: one Java process may have hundreds.
    threads: asked.threads ?? THREADS_PER_PROCESS * Math.max(processes, PROCESSES),
  };
}

/** How many commands may be busy at once. */
export const queueWidth = (env: NodeJS.ProcessEnv): number =>
  setting(env, SETTINGS.width) ?? Math.max(8, 2 * availableParallelism());
