import { Failure } from '#shared/failure';

/** What stood in a request's way. Only after `broken_off` may the server have got it. */
export type Obstacle =
  'bad_setting' | 'certificate' | 'proxy_down' | 'proxy_login' | 'proxy_refusal' | 'no_connection' | 'broken_off';

const LASTING: Obstacle[] = ['bad_setting', 'certificate', 'proxy_login', 'proxy_refusal'];

/** A request that got no answer. Its message names the cause and the remedy, and never a proxy's password. */
export class Unreachable extends Failure {
  readonly obstacle: Obstacle;
  /** True when trying again cannot help until a setting changes, as with an untrusted certificate. Nothing was sent. */
  readonly lasting: boolean;

  constructor({ origin }: URL, { obstacle, message }: Pick<Blocked, 'obstacle' | 'message'>) {
    super('unreachable', `Could not reach ${origin}: ${message}.`);
    this.obstacle = obstacle;
    this.lasting = LASTING.includes(obstacle);
  }
}

/** Thrown on the way to a server, by a part that need not know which. The client makes an `Unreachable` of it. */
export class Blocked extends Error {
  readonly obstacle: Obstacle;

  constructor(obstacle: Obstacle, message: string) {
    super(message);
    this.obstacle = obstacle;
  }
}
