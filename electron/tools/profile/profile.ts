import { Failure } from '#shared/failure';

export type Access = 'metadata' | 'read' | 'write';

/** A sandbox profile grants nothing: whatever it lists still needs the working folder, the ability and consent. */
export type Profile = {
  profile: string;
  filesystem: { root: string; mode: Access | 'execute' }[];
  executables: string[];
  environment: string[];
  networkDestinations: string[];
  timeoutMs: number;
  maxOutputBytes: number;
  /** These two replace the machine's caps on a command, and may be higher. */
  maxMemoryBytes?: number;
  maxProcesses?: number;
  maxConcurrency: number;
};

export function forbiddenBy({ profile }: Profile, what: string, key: keyof Profile): Failure {
  return new Failure('profile_denied', `The sandbox profile "${profile}" does not allow ${what}. See its ${key}.`);
}
