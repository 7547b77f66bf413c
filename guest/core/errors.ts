import { Failure, type FailureRecord } from '#shared/failure';
import { BUNDLES } from '#shared/formats/typescript/bridge';
import { OUT_OF_MEMORY, PROGRAM_LIMITS, TOO_DEEP } from '#shared/formats/typescript/limits';
import { stringifyJson } from '#shared/json';
import { inMiB, LIMITS } from '#shared/limits';
import { bridge } from './bridge';
import { toJson } from './values';

const namesAuthor = (stack: string): boolean => Object.values(BUNDLES).some((bundle) => stack.includes(bundle));

/** Gives an error that arose outside the author's code the place from which that code made the call. */
export function addCaller(error: unknown, caller: Error): unknown {
  if (error instanceof Error && !namesAuthor(String(error.stack))) Reflect.set(error, 'stack', caller.stack);
  return error;
}

/** The lines `at name (file:line:column)` of an error, for the author's own files. */
export const framesOf = (error: Error): string => bridge.locate(String(error.stack ?? ''));

/** Classes of errors call V8's `Error.captureStackTrace`, and few ask first whether it is there. */
export function installStackCapture(): void {
  const value = (target: object): void => void Reflect.set(target, 'stack', new Error().stack);
  Object.defineProperty(Error, 'captureStackTrace', { value, writable: true, configurable: true });
}

/** As many as anyone reads. A chain of causes may also be a circle. */
const MOST_CAUSES = 8;

function traceOf(error: unknown, causes = 0): string {
  if (!(error instanceof Error)) return shown(error);
  const cause = error instanceof AggregateError ? error.errors[0] : error.cause;
  return [
    `${error.name}: ${error.message}`,
    framesOf(error),
    error instanceof Failure && error.trace,
    cause !== undefined && causes < MOST_CAUSES && `Caused by ${traceOf(cause, causes + 1)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function shown(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  try {
    return stringifyJson(toJson(value, 'It'));
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** QuickJS says `InternalError` from one place and `SyntaxError` from its parsers. */
const isStackOverflow = ({ name, message }: Error): boolean =>
  /^(Internal|Syntax)Error$/.test(name) && message === 'stack overflow';

/** The end is kept too, since that of a trace says where. */
function shortened(text: string): string {
  const excess = text.length - PROGRAM_LIMITS.errorCharacters;
  if (excess <= 0) return text;
  const half = PROGRAM_LIMITS.errorCharacters / 2;
  return `${text.slice(0, half)}\n[${excess} characters left out.]\n${text.slice(-half)}`;
}

/** What a run reports of anything that was thrown. */
export function describeError(error: unknown): FailureRecord {
  try {
    const { message, trace, ...rest } = recordOf(error);
    return { ...rest, message: shortened(String(message)), trace: trace && shortened(trace) };
  } catch {
    return { code: 'program_error', message: 'The program threw something that cannot be read.' };
  }
}

function recordOf(error: unknown): FailureRecord {
  if (!(error instanceof Error)) return { code: 'program_error', message: `The program threw ${shown(error) || '""'}` };
  const trace = traceOf(error);
  if (error instanceof Failure) {
    return { code: String(error.code), message: error.message, trace, data: dataOf(error) };
  }
  if (isStackOverflow(error)) return { ...TOO_DEEP, trace };
  if (error.name === 'InternalError' && /^(out of memory|string too long)$/.test(error.message))
    return { ...OUT_OF_MEMORY, trace };
  const { name, message } = error;
  return { code: 'program_error', message: name === 'Error' && message ? message : `${name}: ${message}`, trace };
}

/** Data that cannot be kept must not hide the failure that it came with. */
function dataOf({ data }: Failure): FailureRecord['data'] {
  try {
    if (data === undefined) return undefined;
    const copy = toJson(data, "The failure's data");
    const fits = stringifyJson(copy).length <= LIMITS.valueBytes;
    return fits ? copy : `The failure's data is larger than the limit of ${inMiB(LIMITS.valueBytes)}.`;
  } catch (error) {
    return String(error instanceof Error ? error.message : error);
  }
}
