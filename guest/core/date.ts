import { bridge } from './bridge';

// The thread gives `Date` the run's clock and time zone. But to turn a local time into an instant, QuickJS asks for the
// offset as though that time were one already, which is an hour out near a change to or from summer time.

const BuiltIn = Date;
const { getTime, getTimezoneOffset, setTime } = BuiltIn.prototype;
const MINUTE_MS = 60_000;

function readingLocalTime<Result>(read: () => Result): Result {
  bridge.setReadingLocalTime(true);
  try {
    return read();
  } finally {
    bridge.setReadingLocalTime(false);
  }
}

/** A setter converts both ways, so it works on the local time as though that were UTC, and then reads it back. */
function setterOf(field: string): (this: Date, ...values: number[]) => number {
  const setInUtc = Reflect.get(BuiltIn.prototype, `setUTC${field}`);
  return function (...values) {
    const local = new BuiltIn(getTime.call(this) - getTimezoneOffset.call(this) * MINUTE_MS);
    const shown: number = setInUtc.apply(local, values);
    return setTime.call(this, shown + readingLocalTime(() => getTimezoneOffset.call(local)) * MINUTE_MS);
  };
}

export function installDate(): void {
  for (const field of ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds']) {
    Reflect.set(BuiltIn.prototype, `set${field}`, setterOf(field));
  }
  const { parse } = BuiltIn;
  BuiltIn.parse = (text) => readingLocalTime(() => parse(text));
  globalThis.Date = BuiltIn.prototype.constructor = new Proxy(BuiltIn, {
    construct(target, args, kind) {
      const construct = (): Date => Reflect.construct(target, args, kind);
      return args.length > 1 || typeof args[0] === 'string' ? readingLocalTime(construct) : construct();
    },
  });
}
