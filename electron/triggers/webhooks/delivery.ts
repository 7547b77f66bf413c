import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import type { WebhookRule } from '#shared/contract/triggers';
import { Failure, isFailure } from '#shared/failure';
import { type Json, type JsonObject, parseJson } from '#shared/json';
import { decodeText } from '#shared/text';
import { withinLimits } from '#shared/within-limits';

const LONGEST_ID_BYTES = 128;
const MOST_HEADERS = 64;
const LONGEST_HEADER_BYTES = 8 * 1024;
const ALL_HEADERS_BYTES = 32 * 1024;

/** Transport details, and credentials, which a run's journal must not keep. */
const LEFT_OUT =
  /^(x-colossus-(delivery-id|timestamp|signature)|content-length|host|connection|(proxy-)?authorization|cookie)$/;

export interface Delivery {
  deliveryId: string;
  timestamp: string;
  signature: string;
  body: Uint8Array;
  headers: Record<string, string>;
}

export function isSigned({ timestamp, deliveryId, body, signature }: Delivery, secret: string): boolean {
  const given = /^(?:sha256=)?([0-9a-f]{64})$/.exec(signature)?.[1];
  const expected = createHmac('sha256', secret).update(`${timestamp}\n${deliveryId}\n`).update(body).digest();
  return given !== undefined && timingSafeEqual(Buffer.from(given, 'hex'), expected);
}

const badDelivery = (message: string): Failure => new Failure('bad_delivery', message);

/** The delivery as a run receives it. Throws when the webhook's rule refuses it. */
export function envelopeOf(delivery: Delivery, rule: WebhookRule, now: number): JsonObject {
  const { deliveryId, timestamp, body, headers } = delivery;
  if (!/^\P{Cc}+$/u.test(deliveryId) || Buffer.byteLength(deliveryId) > LONGEST_ID_BYTES) {
    throw badDelivery(`A delivery id has 1 to ${LONGEST_ID_BYTES} bytes and no control characters.`);
  }
  if (!z.iso.datetime({ offset: true }).safeParse(timestamp).success) {
    throw badDelivery('The timestamp must be an RFC 3339 time, such as 2027-01-31T09:00:00Z.');
  }
  if (Math.abs(now - Date.parse(timestamp)) > rule.replayWindowSeconds * 1000) {
    const message = `The timestamp is outside the replay window of ${rule.replayWindowSeconds} seconds. Sign it afresh.`;
    throw new Failure('stale_delivery', message);
  }
  if (body.length > rule.maxBodyBytes) throw tooLarge(rule.maxBodyBytes);
  return { body: parseBody(body), delivery_id: deliveryId, headers: passedOn(headers), timestamp };
}

export const tooLarge = (limit: number): Failure =>
  new Failure('too_large', `The body is larger than the limit of ${limit} bytes.`);

function parseBody(body: Uint8Array): Json {
  let value: Json;
  try {
    value = parseJson(decodeText(body));
  } catch (error) {
    throw badDelivery(isFailure(error) ? error.message : 'The body must be JSON in UTF-8.');
  }
  return withinLimits(value, 'The body');
}

function passedOn(headers: Delivery['headers']): JsonObject {
  const entries = Object.entries(headers)
    .map(([name, value]) => [name.toLowerCase(), value] as const)
    .filter(([name]) => !LEFT_OUT.test(name));
  const fits =
    entries.length <= MOST_HEADERS &&
    entries.every(([, value]) => Buffer.byteLength(value) <= LONGEST_HEADER_BYTES) &&
    Buffer.byteLength(entries.flat().join('')) <= ALL_HEADERS_BYTES;
  if (!fits) throw badDelivery(`A delivery has at most ${MOST_HEADERS} headers, of 8 KiB each and 32 KiB in all.`);
  return Object.fromEntries(entries);
}
