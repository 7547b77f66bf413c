import type { Journaled } from '../agents/request';
import { asText, isJsonObject, type Json, type JsonObject } from '../json';
import type { EffectRequest, Place } from '../run-context';
import { type HttpResult, SLACK_REFUSAL } from './http';
import { HTTP_TOOL } from './names';
import { readPages } from './pages';
import { warnRun } from './warn';

function refusalIn({ status, json }: HttpResult): string | undefined {
  if (status === 401) return '401';
  const error = isJsonObject(json) && json.ok === false ? json.error : undefined;
  return typeof error === 'string' && SLACK_REFUSAL.test(error) ? error : undefined;
}

/** What a person should hear of, since a program that checks no status would go on as if all were well. */
function troubleWith(
  result: HttpResult,
  { connection, url, method, follow_redirects }: JsonObject,
): string | undefined {
  const { status, headers, body_error } = result;
  const refusal = refusalIn(result);
  if (connection && refusal) {
    const remedy = `see Settings → Connections, or run \`repertoire connections test ${connection}\``;
    return `The connection "${connection}" was refused (${refusal}). Its credential may be wrong or expired: ${remedy}.`;
  }
  const request = `The request for ${url}${connection ? ` (connection "${connection}")` : ''}`;
  if (body_error) return `${request} was answered with ${status}, but the body is missing. ${body_error}`;
  const isRedirect = status >= 300 && status < 400 && status !== 304 && headers.location;
  if (!isRedirect || follow_redirects === false) return undefined;
  const mayBeMade = (status === 302 || status === 303) && /^(POST|PUT|PATCH|DELETE)$/i.test(asText(method ?? ''));
  const caution = mayBeMade ? ' The change may have been made all the same.' : '';
  return `${request} was redirected (${status}) to ${headers.location}, and not followed.${caution}`;
}

async function sendRequest(context: Journaled, place: Place, request: EffectRequest): Promise<HttpResult> {
  const { pages } = request.args;
  // The tool itself says what is wrong with any other value.
  const isPaged = typeof pages === 'number' && Number.isInteger(pages) && pages >= 1;
  const result = (await (isPaged
    ? readPages(context, place, request, pages)
    : context.effect(place, request))) as HttpResult;
  const trouble = troubleWith(result, request.args);
  if (trouble) await warnRun(context, place, 'trouble', trouble);
  return result;
}

/** How a driver calls a tool that a program or a model chose. It is one effect, or one for each page of a list. */
export function toolEffect(context: Journaled, place: Place, request: EffectRequest): Promise<Json> {
  if (request.tool !== HTTP_TOOL) return context.effect(place, request);
  return sendRequest(context, place, { ...request, forModel: undefined });
}
