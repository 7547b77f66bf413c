/** Waits for all who asked earlier for a path that clashes with one of these. Gives the function that ends the turn. */
export type TurnOf = (paths: string[]) => Promise<() => void>;

export function createTurns(clash: (a: string, b: string) => boolean): TurnOf {
  const line = new Set<{ paths: string[]; over: Promise<void> }>();
  return async (paths) => {
    const ahead = [...line].filter((other) => other.paths.some((a) => paths.some((b) => clash(a, b))));
    let leave = (): void => {};
    const turn = { paths, over: new Promise<void>((resolve) => (leave = resolve)) };
    line.add(turn);
    await Promise.all(ahead.map(({ over }) => over));
    return () => {
      line.delete(turn);
      leave();
    };
  };
}
