/** One running function: the entry point, or one that the host has called back. */
export interface Scope {
  /** What the keys of its calls start with. */
  readonly name: string;
  /** How many calls it has made. */
  calls: number;
  /** What its random numbers follow from, beside the run's seed. */
  readonly stream: string;
}

export const ENTRY_SCOPE: Scope = { name: '', calls: 0, stream: '' };

let current = ENTRY_SCOPE;

export const currentScope = (): Scope => current;

export function inScope<Argument, Result>(
  scope: Scope,
  run: (argument: Argument) => Result,
  argument: Argument,
): Result {
  const outer = current;
  current = scope;
  try {
    return run(argument);
  } finally {
    current = outer;
  }
}
