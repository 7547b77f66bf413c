import { isFailure, messageOf } from '#shared/failure';
import { isJsonObject, type Json, valueAt } from '#shared/json';
import { Unreachable } from '../../network/unreachable';

/** What went wrong between here and a provider. */
export interface Fault {
  /** Absent when the provider gave none, as when the connection broke. */
  status?: number;
  detail: string;
  /** All that the provider said. */
  body?: string;
  /** The wait that the provider asked for. */
  retryAfterMs?: number;
  /** A day's allowance is spent, and not a minute's. */
  daily?: boolean;
  unreachable?: Unreachable;
}

/** The members of the SDK's errors. `value` is an event that it could not read. */
type SdkError = { statusCode?: number; responseBody?: string; responseHeaders?: Record<string, string>; value?: Json };

/** Anthropic's errors in the middle of a stream have a type, and no status. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  rate_limit_error: 429,
  overloaded_error: 529,
};

/** The error, and each that caused it in turn. */
const causesOf = (error: unknown): unknown[] =>
  error instanceof Error && error.cause ? [error, ...causesOf(error.cause)] : [error];

/**
 * Reads the SDK's errors, a failed `fetch`, and the plain objects that providers send in the middle of a stream.
 * A failure of our own is no fault of the provider's, and is thrown again, however the SDK has wrapped it.
 */
export function toFault(error: unknown): Fault {
  const ours = causesOf(error).find((cause) => isFailure(cause));
  if (ours instanceof Unreachable) return { detail: ours.message, unreachable: ours };
  if (ours) throw ours;
  if (!(error instanceof Error)) return readRefusal({ body: JSON.stringify(error) ?? '' });

  const { statusCode = 0, responseBody, responseHeaders: headers, value } = error as SdkError;
  const [message, cause] = [messageOf(error), error.cause instanceof Error ? messageOf(error.cause) : ''];
  return readRefusal({
    status: statusCode >= 300 ? statusCode : undefined,
    summary: message.includes(cause) ? message : `${message}: ${cause}`,
    body: responseBody ?? JSON.stringify(value) ?? '',
    headers,
  });
}

/** `summary` stands in when the body has no message. */
type Refusal = { status?: number; summary?: string; body: string; headers?: Record<string, string> };

export function readRefusal({ status, summary, body, headers = {} }: Refusal): Fault {
  const error = errorIn(body);
  const words = [error, valueAt(error, '/message'), valueAt(error, '/metadata/raw')].filter(isText);
  const asked = retryAfter(headers);
  // Gemini asks for a wait of seconds even when it is the day's quota that is spent.
  const daily = asked === undefined && /per[ -]?day/i.test(body);
  return {
    status: status ?? statusIn(error),
    detail: words.join(': ') || summary || body,
    body,
    retryAfterMs: daily ? undefined : (asked ?? retryInfo(error)),
    daily,
  };
}

const isText = (value: Json | undefined): value is string => typeof value === 'string';

/** The error may be wrapped in `error`, in a list too, and may be only a string. */
function errorIn(body: string): Json {
  try {
    const parsed: Json = JSON.parse(body);
    return valueAt(parsed, '/error') ?? valueAt(parsed, '/0/error') ?? parsed;
  } catch {
    return null;
  }
}

function statusIn(error: Json): number | undefined {
  if (!isJsonObject(error)) return undefined;
  const status = [error.statusCode, error.code].map(Number).find((code) => code >= 400 && code < 600);
  return status ?? STATUS_OF_TYPE[String(error.type)];
}

/** Retry-After holds seconds or a date. */
function retryAfter(headers: Record<string, string>): number | undefined {
  const after = headers['retry-after'] ?? '';
  const readings = [
    Number.parseFloat(headers['retry-after-ms'] ?? ''),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** Google sends no header, but a `google.rpc.RetryInfo` among the details, with a delay such as `36s`. */
function retryInfo(error: Json): number | undefined {
  const details = valueAt(error, '/details');
  const delay = (Array.isArray(details) ? details : []).map((detail) => valueAt(detail, '/retryDelay')).find(isText);
  return Number.parseFloat(delay ?? '') * 1000 || undefined;
}
