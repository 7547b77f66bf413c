import { Failure } from '#shared/failure';

const DAY = 86_400_000;

/** Converts between instants and wall times. A wall time is what the zone's clocks show, written as if it were UTC. */
export interface Zone {
  wallAt(instant: number): number;
  /** The first instant at which the clocks show this time or, where they jump over it, the instant of the jump. */
  instantOf(wall: number): number;
}

export function zoneNamed(name: string): Zone {
  const format = offsetFormat(name);

  function offsetAt(instant: number): number {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(format.format(instant)) ?? [];
    return (sign === '-' ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  }

  const wallAt = (instant: number): number => instant + offsetAt(instant);

  function instantOf(wall: number): number {
    const candidates = [wall - offsetAt(wall - DAY), wall - offsetAt(wall + DAY)];
    let [early, late] = [Math.min(...candidates), Math.max(...candidates)];
    if (early === late || wallAt(early) === wall) return early;
    while (late - early > 1) {
      const middle = Math.floor((early + late) / 2);
      if (wallAt(middle) >= wall) late = middle;
      else early = middle;
    }
    return late;
  }

  return { wallAt, instantOf };
}

function offsetFormat(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    throw new Failure('bad_trigger', `"${timeZone}" is not a time zone. Use an IANA name, such as Europe/Paris.`);
  }
}
