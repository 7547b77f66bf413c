import { Failure } from '#shared/failure';

export type Access = 'metadata' | 'read' | 'write';

/** A sandbox profile only narrows: whatever it lists still needs the working folder, the ability and consent. */
export type Profile = {
  profile: string;
  filesystem: { root: string; mode: Access | 'execute' }[];
  executables: string[];
  environment: string[];
  networkDestinations: string[];
  timeoutMs: number;
  maxOutputBytes: number;
  maxMemoryBytes: number;
  maxConcurrency: number;
};

export function forbiddenBy({ profile }: Profile, what: string, key: keyof Profile): Failure {
  return new Failure('profile_denied', `The sandbox profile "${profile}" does not allow ${what}. See its ${key}.`);
}
