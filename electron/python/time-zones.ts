import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { InterpreterFinder } from './interpreter';
import type { PackageSupply } from './packages';

/** The folder to name in PYTHONTZPATH for code with these sources, if there is a use for one. */
export type TimeZoneFinder = (sources: string[], signal: AbortSignal) => Promise<string | undefined>;

/** Where Python has no data of its own, it is installed, but only for code that reads it. */
export function createTimeZoneFinder(interpreter: InterpreterFinder, tzdata: PackageSupply): TimeZoneFinder {
  return async (sources, signal) => {
    const python = await interpreter.get();
    if (python.timeZones) return python.timeZones;
    if (!sources.some((source) => /zoneinfo/i.test(source))) return undefined;
    const [folder = ''] = await tzdata.ensure(python, { signal });
    return realpath(join(folder, 'tzdata', 'zoneinfo'));
  };
}
