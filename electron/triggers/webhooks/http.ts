import { createServer, type IncomingMessage, type Server } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { MAX_BODY_BYTES } from '#shared/contract/triggers';
import { Failure, isFailure, messageOf } from '#shared/failure';
import type { JsonObject } from '#shared/json';
import { isDatabaseFailure } from '../../store/failures';
import { type Delivery, tooLarge } from './delivery';

export const WEBHOOK_PATH = '/v1/workflow-webhooks/';

/** Node answers 408 to a request that has not arrived whole in time. */
const SERVER_OPTIONS = { requestTimeout: 10_000, connectionsCheckingInterval: 1000, maxHeaderSize: 64 * 1024 };

type Ingest = (id: string, delivery: Delivery) => Promise<string>;

export function createWebhookServer(ingest: Ingest): Server {
  return createServer(SERVER_OPTIONS, async (request, response) => {
    const [status, reply] = await answer(request, ingest);
    response.writeHead(status, { 'content-type': 'application/json' }).end(`${JSON.stringify(reply)}\n`);
  });
}

async function answer(request: IncomingMessage, ingest: Ingest): Promise<[number, JsonObject]> {
  try {
    return [202, { status: 'queued', run_id: await ingest(webhookOf(request), await deliveryOf(request)) }];
  } catch (error) {
    if (isFailure(error) && !isDatabaseFailure(error))
      return [400, { status: 'refused', code: error.code, error: error.message }];
    if (request.complete) console.error(`Repertoire could not take a webhook delivery. ${messageOf(error)}`);
    return [503, { status: 'unavailable', code: 'unexpected', error: 'Nothing was queued. Send it again.' }];
  }
}

function webhookOf({ method, url = '' }: IncomingMessage): string {
  if (method === 'POST' && url.startsWith(WEBHOOK_PATH)) return url.slice(WEBHOOK_PATH.length).replace(/\?.*/, '');
  throw new Failure('bad_delivery', `Send a POST to ${WEBHOOK_PATH}<id>.`);
}

async function deliveryOf(request: IncomingMessage): Promise<Delivery> {
  // Node reads headers as Latin-1, and the sender signed UTF-8.
  const headers = Object.fromEntries(
    Object.entries(request.headers).map(([name, value]) => [name, Buffer.from(String(value), 'latin1').toString()]),
  );
  function required(name: string): string {
    const value = headers[name];
    if (value === undefined) throw new Failure('bad_delivery', `The ${name} header is missing.`);
    return value;
  }
  if (Number(required('content-length')) > MAX_BODY_BYTES) throw tooLarge(MAX_BODY_BYTES);
  return {
    deliveryId: required('x-colossus-delivery-id'),
    timestamp: required('x-colossus-timestamp'),
    signature: required('x-colossus-signature'),
    headers,
    body: await buffer(request),
  };
}
