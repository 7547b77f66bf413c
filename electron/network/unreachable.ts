import { Failure } from '#shared/failure';

/** A request that got no answer. Its message names the cause and the remedy, and never a proxy's password. */
export class Unreachable extends Failure {
  /** True when trying again cannot help until a setting changes, as with an untrusted certificate. Nothing was sent. */
  readonly lasting: boolean;

  constructor(origin: string, cause: string, lasting: boolean) {
    super('unreachable', `Could not reach ${origin}: ${cause}.`);
    this.lasting = lasting;
  }
}
