import type { Rule, Trigger, TriggerDetail, TriggerKind } from '#shared/contract/triggers';
import type { EventType } from '#shared/event-types';
import type { Database } from '../store/database';
import { describeTiming, NEVER, slotsFrom } from './schedules/slots';
import { historyOf, readInput, type Stored, selectTriggers } from './store';
import type { Listener } from './webhooks/listener';

const UPCOMING = 5;

const RUN_VERBS: Partial<Record<EventType, string>> = {
  'run.finished.v1': 'finishes',
  'run.completed.v1': 'completes',
  'run.failed.v1': 'fails',
  'run.cancelled.v1': 'is cancelled',
};

function describeRule(rule: Rule): string {
  if (rule.kind === 'schedule') return describeTiming(rule.timing);
  if (rule.kind === 'webhook') return 'On a signed request';
  const verb = RUN_VERBS[rule.eventType];
  const subject = rule.of ?? (rule.streamPrefix && `${rule.streamPrefix}…`);
  return verb ? `When a run${subject ? ` of ${subject}` : ''} ${verb}` : `When ${subject ?? 'a program'} is published`;
}

function summarize(db: Database, stored: Stored): Trigger {
  const { kind, id, rule, workdir, allow, enabled, blockedReason, createdAt, position } = stored;
  const { snapshotId: _, ...program } = stored.program;
  const nextAt = kind === 'schedule' && enabled && position !== NEVER ? position : undefined;
  const [last] = historyOf(db, stored, 1);
  const summary = describeRule(rule);
  return { kind, id, rule, summary, program, workdir, allow, enabled, blockedReason, createdAt, nextAt, last };
}

export function listTriggers(db: Database, kind?: TriggerKind): Trigger[] {
  const stored = selectTriggers(db, 'kind = coalesce(?, kind) ORDER BY id, kind', kind ?? null);
  return stored.map((each) => summarize(db, each));
}

export function showTrigger(db: Database, listener: Listener, stored: Stored): TriggerDetail {
  const trigger = summarize(db, stored);
  const { rule, nextAt } = trigger;
  return {
    ...trigger,
    input: readInput(db, stored),
    upcoming: rule.kind === 'schedule' && nextAt !== undefined ? slotsFrom(rule.timing, nextAt, UPCOMING) : [],
    history: historyOf(db, stored),
    endpoint: rule.kind === 'webhook' ? listener.endpoint(trigger.id) : undefined,
  };
}
