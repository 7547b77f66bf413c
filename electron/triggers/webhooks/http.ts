import { createServer, type IncomingMessage, type Server } from 'node:http';
import { MAX_BODY_BYTES } from '#shared/contract/triggers';
import { isFailure, messageOf } from '#shared/failure';
import { stringifyJson } from '#shared/json';
import { WEBHOOK_PATH } from '#shared/webhook-schemes';
import { isDatabaseFailure } from '../../store/failures';
import { type Delivery, tooLarge } from './delivery';
import type { Receipt } from './ingest';
import { badDelivery, type Handshake } from './schemes/scheme';

const SERVER_OPTIONS = {
  // Node answers 408 to a request that has not arrived whole in time.
  requestTimeout: 10_000,
  connectionsCheckingInterval: 1000,
  // Longer than a tunnel keeps an idle connection, so that it never sends on one that is being closed.
  keepAliveTimeout: 120_000,
  maxHeaderSize: 64 * 1024,
};

type Ingest = (id: string, delivery: Delivery) => Promise<Receipt>;
type Reply = Handshake['reply'] & { status: number };

export function createWebhookServer(ingest: Ingest): Server {
  return createServer(SERVER_OPTIONS, async (request, response) => {
    const { status, headers, body } = await answer(request, ingest);
    // What is left of a body that was refused would hold up the connection's next request.
    request.resume();
    response.writeHead(status, { ...headers, ...(body && { 'content-type': 'application/json' }) });
    response.end(body && `${stringifyJson(body)}\n`);
  });
}

async function answer(request: IncomingMessage, ingest: Ingest): Promise<Reply> {
  try {
    return replyTo(await ingest(webhookOf(request), { headers: headersOf(request), body: await bodyOf(request) }));
  } catch (error) {
    if (isFailure(error) && !isDatabaseFailure(error))
      return { status: 400, body: { status: 'refused', code: error.code, error: error.message } };
    if (request.complete) console.error(`Repertoire could not take a webhook delivery. ${messageOf(error)}`);
    const body = { status: 'unavailable', code: 'unexpected', error: 'Nothing was queued. Send it again.' };
    return { status: 503, body };
  }
}

function replyTo(receipt: Receipt): Reply {
  if (receipt.status === 'handshake') return { status: 200, ...receipt.reply };
  if (receipt.wantsEmptyReply) return { status: 200 };
  const { status, runId } = receipt;
  return { status: status === 'queued' ? 202 : 200, body: { status, run_id: runId } };
}

function webhookOf({ method, url = '' }: IncomingMessage): string {
  if (method === 'POST' && url.startsWith(WEBHOOK_PATH)) return url.slice(WEBHOOK_PATH.length).replace(/\?.*/, '');
  throw badDelivery(`Send a POST to ${WEBHOOK_PATH}<id>.`);
}

/** Node reads headers as Latin-1, and the sender signed UTF-8. */
const headersOf = ({ headers }: IncomingMessage): Delivery['headers'] =>
  Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, Buffer.from(String(value), 'latin1').toString()]),
  );

/** A tunnel may pass the body on in chunks, with no length. */
async function bodyOf(request: IncomingMessage): Promise<Buffer> {
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw tooLarge(MAX_BODY_BYTES);
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    length += chunk.length;
    if (length > MAX_BODY_BYTES) throw tooLarge(MAX_BODY_BYTES);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
