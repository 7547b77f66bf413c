import { Failure } from '#shared/failure';
import { redact } from '../../tools/redact';
import { attempt, block, type Deps, inputFor, openLauncher, queueRun } from '../firing';
import { findTrigger, historyOf, isUnchanged, record } from '../store';
import { type Delivery, envelopeOf, isSigned } from './delivery';
import { secretOf } from './secrets';

/** Queues the delivery's run and gives its id, or rejects with why not. Nothing is written for an unsigned one. */
export async function ingest(deps: Deps, id: string, delivery: Delivery): Promise<string> {
  const { db, events } = deps;
  const webhook = findTrigger(db, 'webhook', id);
  const secret = webhook && secretOf(deps, id, webhook.rule);
  if (!webhook || !secret || !isSigned(delivery, secret)) {
    const signed = 'the timestamp, a line feed, the delivery id, a line feed and the body';
    throw new Failure(
      'bad_signature',
      `No webhook "${id}" accepts this signature. It is the HMAC-SHA256 of ${signed}.`,
    );
  }
  if (!webhook.enabled) throw new Failure('disabled_trigger', `The webhook "${id}" is disabled. Enable it first.`);
  // Some senders put the secret itself in a header.
  const envelope = redact(envelopeOf(delivery, webhook.rule, Date.now()), [secret]);
  const moment = { key: redact(delivery.deliveryId, [secret]), at: Date.now() };

  function refuseReplay(): void {
    if (!db.get('SELECT 1 FROM webhook_deliveries WHERE webhook = ? AND delivery_id = ?', id, moment.key)) return;
    throw new Failure('replayed_delivery', `The delivery "${moment.key}" was already accepted. Use a new id.`);
  }
  refuseReplay();

  const launcher = await attempt(() => openLauncher(deps, webhook));
  if (launcher instanceof Failure) {
    block(deps, webhook, moment, launcher.message);
    throw new Failure('blocked_trigger', `The webhook "${id}" has stopped. ${launcher.message}`);
  }
  const input = await attempt(() => launcher.admit(inputFor(db, webhook, envelope)));

  const outcome = db.transaction(() => {
    if (!isUnchanged(db, webhook)) return undefined;
    refuseReplay();
    if (input instanceof Failure) {
      // A sender's retries would otherwise push everything else out of the history.
      const isRetry = historyOf(db, webhook).some(({ key }) => key === moment.key);
      if (!isRetry) record(db, webhook, { ...moment, outcome: 'refused', detail: input.message });
      return input;
    }
    db.run('INSERT INTO webhook_deliveries VALUES (?, ?)', id, moment.key);
    return queueRun(db, webhook, moment, launcher, input).runId;
  });
  if (outcome === undefined) return ingest(deps, id, delivery);
  events.changed('triggers');
  if (outcome instanceof Failure) throw outcome;
  return outcome;
}
