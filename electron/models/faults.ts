import { Failure, messageOf } from '#shared/failure';
import { isJsonObject } from '#shared/json';
import type { Connection } from './connections';

const DETAIL_CHARACTERS = 500;

/** What went wrong between here and a provider. It has no status when no HTTP answer told of it. */
export type Fault = { status?: number; detail: string; body?: string; retryAfterMs?: number };

type HttpError = { statusCode?: number; responseBody?: string; responseHeaders?: Record<string, string> };

/** Reads the SDK's errors, a failed `fetch`, and the plain objects that providers send in the middle of a stream. */
export function toFault(error: unknown): Fault {
  const { statusCode = 0, responseBody, responseHeaders = {} } = Object(error) as HttpError;
  const message = messageOf(error instanceof Error || !isJsonObject(error) ? error : (error.message ?? error));
  const cause = error instanceof Error && error.cause instanceof Error ? messageOf(error.cause) : '';
  return {
    status: statusCode >= 300 ? statusCode : undefined,
    detail: message.includes(cause) ? message : `${message}: ${cause}`,
    body: responseBody,
    retryAfterMs: retryAfterMs(responseHeaders),
  };
}

/** Retry-After holds seconds or a date. */
function retryAfterMs(headers: Record<string, string>): number | undefined {
  const after = headers['retry-after'] ?? '';
  const readings = [
    Number.parseFloat(headers['retry-after-ms'] ?? ''),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

function codeOf({ status, detail, body = '' }: Fault): keyof typeof REMEDIES {
  const said = `${detail} ${body}`;
  if (status === 402 || /insufficient_quota|credit balance/i.test(said)) return 'model_quota';
  if (status === 401 || status === 403 || /API key (not valid|expired)/i.test(said)) return 'model_auth';
  if (status === 429) return 'model_rate_limit';
  if (/context[_ ](length|size|window)|prompt is too long|input token count/i.test(said)) return 'model_context';
  if (status !== undefined && status < 400) return 'model_moved';
  if (status === 404) return 'model_not_found';
  if (status === 413) return 'model_context';
  return status === undefined || status === 408 || status >= 500 ? 'model_unavailable' : 'model_rejected';
}

export const isTransient = (fault: Fault): boolean => ['model_rate_limit', 'model_unavailable'].includes(codeOf(fault));

type Subject = Connection & { label: string; model?: string; fault: Fault };

const REMEDIES = {
  model_auth: ({ label, variable, provider }: Subject) =>
    `${label} did not accept the API key. ${
      variable ? `Check ${provider.hosted ? variable : provider.keyVariables?.[0]}` : 'Enter a valid one in Settings'
    }.`,
  model_quota: ({ label }: Subject) =>
    `Your ${label} account is out of credit. Add some there, or use another provider.`,
  model_rate_limit: ({ label, fault }: Subject) =>
    `${label} is limiting your requests. Try again ${
      fault.retryAfterMs ? `in ${Math.ceil(fault.retryAfterMs / 1000)} s` : 'in a minute'
    }.`,
  model_context: ({ model }: Subject) =>
    `The request is too long for ${model}. Send less, or pick a model with a larger context in Settings.`,
  model_not_found: ({ label, model, baseUrl }: Subject) =>
    model
      ? `${label} has no model named ${model} at ${baseUrl}. Settings lists the ones it has.`
      : `Nothing at ${baseUrl} lists models. Check the address; it usually ends in /v1.`,
  model_moved: ({ baseUrl }: Subject) =>
    `${baseUrl} redirects, and a key is never sent on. Use the address that it leads to.`,
  model_unavailable: ({ label, baseUrl, provider }: Subject) =>
    `${label} did not answer properly at ${baseUrl}. ${
      provider.hosted ? 'Check your connection, or try again later' : 'Check that the server is running'
    }.`,
  model_rejected: ({ label }: Subject) => `${label} rejected the request. Another model may accept it.`,
};

/** A sentence that says what to do, then the provider's own words, less the key, which some of them repeat. */
export function explainFault(fault: Fault, connection: Connection, model?: string): Failure {
  const code = codeOf(fault);
  const remedy = REMEDIES[code]({ ...connection, label: connection.provider.label, model, fault });
  const detail = connection.key ? fault.detail.replaceAll(connection.key, '[key]') : fault.detail;
  const status = fault.status ? `HTTP ${fault.status}: ` : '';
  return new Failure(code, `${remedy} (${status}${detail.slice(0, DETAIL_CHARACTERS)})`);
}
