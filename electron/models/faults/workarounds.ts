// No provider says which models take what, and a gateway hides which provider it is. A refusal is the only way to learn.
import type { ModelRequest } from '#shared/agents/request';
import type { Route } from '../providers/routing';
import { codeOf } from './faults';
import type { Fault } from './read-fault';

/** What a request can do without. `reasoning` is that of its earlier rounds. */
const EXTRAS = ['effort', 'temperature', 'schema', 'reasoning'] as const;
export type Extra = (typeof EXTRAS)[number];

/** Each holds for every request to a model, so it is learnt once. */
type Quirk =
  | 'needs-responses'
  | 'lacks-responses'
  | 'no-summary'
  | 'needs-reasoning'
  | 'needs-signature'
  | 'binds-thinking'
  | 'lower-limit'
  | 'lowest-limit';

/** An extra among them is one that is left out. */
export type Workarounds = ReadonlySet<Extra | Quirk>;

export type Wire = 'responses' | 'chat' | 'anthropic' | 'google';

export function wireOf({ connection: { provider, baseUrl } }: Route, workarounds: Workarounds): Wire {
  if (provider.protocol === 'anthropic' || provider.protocol === 'google') return provider.protocol;
  const isOpenAi = /^https:\/\/(\w+\.)?api\.openai\.com(:443)?\//i.test(baseUrl);
  return isOpenAi || (workarounds.has('needs-responses') && !workarounds.has('lacks-responses')) ? 'responses' : 'chat';
}

/** OpenAI's models take tools on chat completions only with their reasoning turned off. */
export const mustNotReason = ({ tools }: ModelRequest, workarounds: Workarounds): boolean =>
  workarounds.has('lacks-responses') && Boolean(tools?.length);

type Refused = { request: ModelRequest; wire: Wire };

const hasReplies = ({ messages }: ModelRequest): boolean => messages.some(({ role }) => role === 'assistant');
const hasEcho = ({ messages }: ModelRequest): boolean => messages.some((message) => 'echo' in message);

/** The first that fits is tried, so those whose words are the most particular come first. */
const COMPLAINTS: [Extra | Quirk, RegExp, (refused: Refused) => boolean][] = [
  ['binds-thinking', /bound to a different conversation/i, ({ wire }) => wire === 'anthropic'],
  [
    'needs-reasoning',
    /reasoning_content.*(must be passed|is missing)|missing.*reasoning_content/i,
    ({ wire, request }) => wire === 'chat' && hasReplies(request),
  ],
  ['needs-signature', /missing.*thought.?signature/i, ({ wire }) => wire === 'chat'],
  [
    'reasoning',
    /signature|encrypted.content|thinking.{1,3}block|different conversation|reasoning_(content|details)|messages.*reasoning|type 'reasoning'/i,
    ({ request }) => hasEcho(request),
  ],
  ['no-summary', /summar|include_?thoughts|display/i, ({ wire }) => wire !== 'chat'],
  ['lower-limit', /max_tokens/, ({ wire }) => wire === 'anthropic'],
  ['lowest-limit', /max_tokens/, ({ wire }) => wire === 'anthropic'],
  ['effort', /effort|thinking|reasoning/i, ({ request }) => request.effort !== undefined],
  ['no-summary', /thinking/i, ({ wire }) => wire !== 'chat'],
  ['temperature', /temperature/i, ({ request }) => request.temperature !== undefined],
  [
    'schema',
    /schema|response_format|text\.format|output_config|json mode|grammar/i,
    ({ request }) => request.schema !== undefined,
  ],
];

function remedyFor(fault: Fault, route: Route, request: ModelRequest, tried: Workarounds): Extra | Quirk | undefined {
  const { status = 0, detail } = fault;
  const wire = wireOf(route, tried);
  const namesResponses = /v1\/responses|Responses API/i.test(detail);
  if (wire === 'chat' && namesResponses && !tried.has('needs-responses')) return 'needs-responses';
  const isNoSuchPath = [403, 404, 405, 501].includes(status) || (status === 400 && namesResponses);
  if (wire === 'responses' && isNoSuchPath && tried.has('needs-responses')) return 'lacks-responses';
  if ((status !== 400 && status !== 422) || codeOf(fault) !== 'model_rejected') return undefined;
  return COMPLAINTS.find(
    ([name, words, applies]) => !tried.has(name) && words.test(detail) && applies({ request, wire }),
  )?.[0];
}

/** One request's way to terms that its model accepts. */
export interface Negotiation {
  workarounds: Workarounds;
  /** Takes up a workaround for this refusal, and says whether there was one. */
  yieldTo(fault: Fault, request: ModelRequest): boolean;
  /** The model answered, so its quirks are kept for its next request. Gives what this one did without. */
  conclude(request: ModelRequest): Extra[];
}

export type Negotiate = (route: Route) => Negotiation;

export function createNegotiator(): Negotiate {
  const learnt = new Map<string, (Extra | Quirk)[]>();
  return (route) => {
    const key = `${route.connection.baseUrl} ${route.model}`;
    const workarounds = new Set(learnt.get(key));
    return {
      workarounds,
      yieldTo(fault, request) {
        const remedy = remedyFor(fault, route, request, workarounds);
        if (remedy) workarounds.add(remedy);
        return remedy !== undefined;
      },
      conclude(request) {
        const quirks = [...workarounds].filter((name) => !EXTRAS.some((extra) => extra === name));
        learnt.set(key, quirks);
        const isSilenced = mustNotReason(request, workarounds) && request.effort !== 'none';
        return EXTRAS.filter((extra) => workarounds.has(extra) || (extra === 'effort' && isSilenced));
      },
    };
  };
}
