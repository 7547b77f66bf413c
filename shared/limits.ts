const MiB = 1024 * 1024;

/** Past any of these, the product refuses at once and names the limit. */
export const LIMITS = {
  definitionBytes: 1 * MiB,
  sourceBytes: 8 * MiB,
  /** The file of one recorded test, with the files that it holds. */
  recordingBytes: 8 * MiB,
  packageFiles: 2_000,
  packageBytes: 64 * MiB,
  /** A run's input, or one call's result. */
  valueBytes: 16 * MiB,
  /** One file that a run is given or makes. */
  fileBytes: 1024 * MiB,
  /** What a script may keep in its current folder and its temporary files. */
  scratchBytes: 2048 * MiB,
  /** The folder that a trial copies. */
  trialFiles: 100_000,
  trialBytes: 2048 * MiB,
  /** For undo: one file that is copied, and all that is copied of a folder before a command runs there. */
  undoFileBytes: 64 * MiB,
  undoFolderBytes: 1024 * MiB,
  undoFolderEntries: 100_000,
  nesting: 128,
  childDepth: 16,
  callsPerRun: 100_000,
  /** Steps within steps, and the functions that an agent calls. */
  functionDepth: 128,
  /** Open in one run of a program that is code. Starting or withdrawing them holds up the host. */
  callsAtOnce: 10_000,
  /** Of one run of a program that is code. Further ones queue. */
  effectsAtOnce: 16,
  /** How often, and how long in all, one call waits for a service that puts it off. Some count requests by the hour. */
  waitsPerCall: 10,
  waitMsPerCall: 65 * 60_000,
  /** Of what one run of a program may spend. */
  lowestCapUsd: 0.01,
} as const;

export const inMiB = (bytes: number): string => `${bytes / MiB} MiB`;
