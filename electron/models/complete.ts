import { setTimeout as delay } from 'node:timers/promises';
import { mendToolCalls } from '#shared/agents/arguments';
import type { ModelReply, ModelRequest } from '#shared/agents/request';
import type { Usage } from '#shared/contract/runs';
import type { RetryWait } from '#shared/contract/system';
import { Failure } from '#shared/failure';
import type { Exchange, ExchangeOptions, Extra } from './exchange';
import { codeOf, explainFault } from './faults';
import { type Fault, toFault } from './read-fault';
import { createBackoff } from './retry';
import { type Route, routeName } from './routing';
import type { Spending } from './spending';

const DEFAULT_TIMEOUT_MS = 600_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const UNTOLD: Usage = { inputTokens: 0, outputTokens: 0, costUsd: null };

/** No provider says which models take what, so a rejection that names one of these is the only way to learn it. */
const COMPLAINTS: [Extra, RegExp][] = [
  ['effort', /effort|thinking|reasoning/i],
  ['temperature', /temperature/i],
  ['schema', /schema|response_format|output_config|json mode|grammar/i],
];

/** How a caller follows a request. `onText` has the text of the attempt that is under way. */
export interface Progress extends Pick<ExchangeOptions, 'signal' | 'onText'> {
  /** An attempt failed, and the next has to wait. */
  onWait?(wait: RetryWait): void;
  /** Another attempt follows, whose text starts from nothing. */
  onRetry?(): void;
  /** What one attempt used, whether or not it gave a reply. */
  onUsage?(usage: Usage): void;
}

type CompleteOptions = Progress & Pick<ExchangeOptions, 'images'> & { spending: Spending };

/** `without` is what the model refused, and the request then did without. */
export type Completion = { reply: ModelReply; without: Extra[] };

/** One model request in full: within the spending limit and its time, retried where that can help, and priced. */
export async function complete(route: Route, request: ModelRequest, options: CompleteOptions): Promise<Completion> {
  const timeoutMs = Math.min(Math.ceil(request.timeoutMs ?? DEFAULT_TIMEOUT_MS), LONGEST_TIMER_MS);
  const timeout = AbortSignal.timeout(timeoutMs);
  const signal = AbortSignal.any([options.signal, timeout]);
  try {
    return await keepTrying(route, request, { ...options, signal }, Date.now() + timeoutMs);
  } catch (error) {
    if (options.signal.aborted) throw new Failure('cancelled', 'The model request was stopped.');
    if (!timeout.aborted) throw error;
    throw new Failure(
      'timeout',
      `${routeName(route)} did not finish its reply within ${timeoutMs / 1000} s. Try again, or use a faster model.`,
    );
  }
}

async function keepTrying(
  route: Route,
  request: ModelRequest,
  options: CompleteOptions,
  deadline: number,
): Promise<Completion> {
  const pauseAfter = createBackoff();
  const without: Extra[] = [];
  for (;;) {
    const outcome = await attempt(route, request, { ...options, without });
    if ('reply' in outcome) return { reply: mendToolCalls(outcome.reply, request.tools), without };

    const { fault } = outcome;
    const extra = refusedExtra(fault, request, without);
    if (extra) without.push(extra);
    else {
      const pause = pauseAfter(fault);
      if (!pause || Date.now() + pause.ms >= deadline) throw explainFault(fault, route.connection, route.model);
      options.onWait?.({ reason: `${route.connection.provider.label} ${pause.because}`, until: Date.now() + pause.ms });
      await delay(pause.ms, undefined, { signal: options.signal });
    }
    options.onRetry?.();
  }
}

function refusedExtra(fault: Fault, request: ModelRequest, without: Extra[]): Extra | undefined {
  const { status, detail } = fault;
  if ((status !== 400 && status !== 422) || codeOf(fault) !== 'model_rejected') return undefined;
  const sent = COMPLAINTS.filter(([extra]) => request[extra] !== undefined && !without.includes(extra));
  return sent.find(([, complaint]) => complaint.test(detail))?.[0];
}

async function attempt(
  route: Route,
  request: ModelRequest,
  { spending, onText, onUsage, ...options }: CompleteOptions & Pick<ExchangeOptions, 'without'>,
): Promise<{ reply: ModelReply } | { fault: Fault }> {
  const { exchange } = await import('./exchange');
  if (await spending.isCharged(route)) spending.admit();
  options.signal.throwIfAborted();
  function account(usage: Usage): void {
    spending.record(usage.costUsd);
    onUsage?.(usage);
  }
  let begun = false;
  let answer: Exchange;
  try {
    answer = await exchange(route, request, {
      ...options,
      onText(text) {
        begun = true;
        onText(text);
      },
    });
  } catch (error) {
    // A reply that broke off is billed, as is thinking that was stopped, but their tokens were never told.
    if (begun || options.signal.aborted) account(UNTOLD);
    if (options.signal.aborted) throw error;
    return { fault: toFault(error) };
  }

  const { finishReason, tokens, ...said } = answer;
  const usage = await spending.usageOf(route, tokens);
  account(usage);
  if (finishReason === 'content-filter') {
    throw new Failure(
      'model_refused',
      `${routeName(route)} declined to answer. Reword the task, or use another model.`,
    );
  }
  return { reply: { ...said, usage, model: routeName(route), ...(finishReason === 'length' && { truncated: true }) } };
}
