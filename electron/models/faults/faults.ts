import { Failure } from '#shared/failure';
import type { Connection } from '../providers/connections';
import { isOverflow, readOverflow } from './overflow';
import type { Fault } from './read-fault';

const DETAIL_CHARACTERS = 500;

/** What a model cannot do, which some servers report as an error of their own, or as not found. */
const CANNOT = /image input|requires --jinja|no endpoints found that support|requires more system memory/i;

const allSaid = ({ detail, body = '' }: Fault): string => `${detail} ${body}`;

export function codeOf(fault: Fault): keyof typeof REMEDIES {
  const { status } = fault;
  const said = allSaid(fault);
  if (status === 402 || /insufficient_quota|credit balance/i.test(said)) return 'model_quota';
  if (status === 401 || status === 403 || /API key (not valid|expired)/i.test(said)) return 'model_auth';
  if (status === 413 || isOverflow(said, status)) return 'model_context';
  if (status === 429) return 'model_rate_limit';
  if (CANNOT.test(said)) return 'model_rejected';
  if (status !== undefined && status < 400) return 'model_moved';
  if (status === 404) return 'model_not_found';
  return status === undefined || status === 408 || status >= 500 ? 'model_unavailable' : 'model_rejected';
}

export const isLoading = ({ detail }: Fault): boolean => /loading model/i.test(detail);

export const isOverloaded = ({ status, detail }: Fault): boolean =>
  status === 503 || status === 529 || /overloaded/i.test(detail);

type Subject = Connection & { label: string; model?: string; fault: Fault };

const REMEDIES = {
  model_auth: ({ label, variable, provider }: Subject) =>
    `${label} did not accept the API key. ${
      variable ? `Check ${provider.hosted ? variable : provider.keyVariables?.[0]}` : 'Enter a valid one in Settings'
    }.`,
  model_quota: ({ label }: Subject) =>
    `Your ${label} account is out of credit. Add some there, or use another provider.`,
  model_rate_limit: ({ label, fault: { daily, retryAfterMs } }: Subject) =>
    daily
      ? `Your daily quota at ${label} is used up. Try again tomorrow, raise it there, or use another model.`
      : `${label} is limiting your requests. Try again in ${retryAfterMs ? `${Math.ceil(retryAfterMs / 1000)} s` : 'a minute'}.`,
  model_context: ({ model, provider }: Subject) =>
    `The request is too long for ${model}. Send less, or ${
      provider.hosted
        ? 'pick a model with a larger context in Settings'
        : 'give the model a larger context in its server'
    }.`,
  model_not_found: ({ label, model, baseUrl }: Subject) =>
    model
      ? `${label} has no model named ${model} at ${baseUrl}. Settings lists the ones it has.`
      : `Nothing at ${baseUrl} lists models. Check the address; it usually ends in /v1.`,
  model_moved: ({ baseUrl }: Subject) =>
    `${baseUrl} redirects, and a key is never sent on. Use the address that it leads to.`,
  model_unavailable: ({ label, baseUrl, provider, fault }: Subject) => {
    if (isLoading(fault)) return `${label} is still loading its model. Try again in a moment.`;
    if (isOverloaded(fault)) return `${label} is overloaded. Try again later, or use another model.`;
    const remedy = provider.hosted ? 'Check your connection, or try again later' : 'Check that the server is running';
    return `${label} did not answer properly at ${baseUrl}. ${remedy}.`;
  },
  model_rejected: ({ label }: Subject) => `${label} rejected the request. Another model may accept it.`,
};

/** A sentence that says what to do, then the provider's own words, less the key, which some of them repeat. */
export function explainFault(fault: Fault, connection: Connection, model?: string): Failure {
  if (fault.unreachable?.lasting) return new Failure('model_unavailable', fault.detail);
  const code = codeOf(fault);
  const remedy = REMEDIES[code]({ ...connection, label: connection.provider.label, model, fault });
  const detail = connection.key ? fault.detail.replaceAll(connection.key, '[key]') : fault.detail;
  const status = fault.status ? `HTTP ${fault.status}: ` : '';
  return new Failure(code, `${remedy} (${status}${detail.slice(0, DETAIL_CHARACTERS)})`, {
    data: code === 'model_context' ? readOverflow(allSaid(fault)) : undefined,
  });
}
