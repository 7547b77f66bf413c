import type { Setup } from '#shared/formats/typescript/bridge';
import type { Surroundings } from '#shared/run-context';
import { bridge } from './bridge';

let given: Setup;
let around: Surroundings;

export function setSetup(value: Setup): void {
  given = value;
}

export function setSurroundings({ seed, timeZone, locale, seedsByName }: Surroundings): void {
  around = { seed, timeZone, locale, seedsByName };
  bridge.setTimeZone(timeZone);
}

/** What the program was launched with. */
export const setup = (): Setup => given;

export const surroundings = (): Surroundings => around;

/** Sets what `Date` shows, until the next turn. */
export const setTime = (time: number): void => bridge.setTime(time);
