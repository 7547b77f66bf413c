import { Failure } from '#shared/failure';
import { isJsonObject, type Json, valueAt } from '#shared/json';
import { explainFault, isLoading } from '../faults/faults';
import { type Fault, readRefusal, toFault } from '../faults/read-fault';
import { createWaitOut, type Waiting } from '../faults/retry';
import type { Connection } from './connections';

const TIMEOUT_MS = 15_000;

/** Providers list their speech, image and embedding models too. */
const NOT_FOR_CHAT = /embed|tts|whisper|dall-e|moderation|transcribe|realtime|gpt-image|sora|davinci|babbage/i;

/** The names of the models that a provider offers for chat, in its own order. Only a request waits for them to load. */
export async function listModels(connection: Connection, waiting?: Waiting): Promise<string[]> {
  const { provider, baseUrl } = connection;
  // OpenRouter lists its models for anyone, so that alone would not test the key.
  if (provider.id === 'openrouter') await get(connection, 'key');
  const path = {
    anthropic: 'models?limit=1000',
    google: 'models?pageSize=1000',
    openai: 'models',
    compatible: 'models',
  };
  const listing = await get(connection, path[provider.protocol], waiting);
  const entries = valueAt(listing, provider.protocol === 'google' ? '/models' : '/data');
  if (entries === undefined) {
    throw new Failure('model_not_found', `What answers at ${baseUrl} is not a model server. Check the address.`);
  }
  return (Array.isArray(entries) ? entries : [])
    .filter(isJsonObject)
    .filter(({ supportedGenerationMethods: methods }) => !Array.isArray(methods) || methods.includes('generateContent'))
    .map(({ id, name }) => String(id ?? String(name).replace(/^models\//, '')))
    .filter((name) => !NOT_FOR_CHAT.test(name));
}

function authorization({ provider, key = '' }: Connection): Record<string, string> {
  if (provider.protocol === 'anthropic') return { 'x-api-key': key, 'anthropic-version': '2023-06-01' };
  if (provider.protocol === 'google') return { 'x-goog-api-key': key };
  return key ? { authorization: `Bearer ${key}` } : {};
}

async function get(connection: Connection, path: string, waiting?: Waiting): Promise<Json> {
  const waitOut = waiting && createWaitOut(waiting, connection);
  for (;;) {
    const outcome = await attempt(connection, path);
    if ('body' in outcome) return outcome.body;
    if (!waitOut || !isLoading(outcome.fault)) throw explainFault(outcome.fault, connection);
    await waitOut(outcome.fault);
  }
}

async function attempt(connection: Connection, path: string): Promise<{ body: Json } | { fault: Fault }> {
  try {
    const response = await connection.http.fetch(`${connection.baseUrl}/${path}`, {
      headers: authorization(connection),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return { body: (await response.json().catch(() => null)) as Json };
    return {
      fault: readRefusal({ status: response.status, summary: response.statusText, body: await response.text() }),
    };
  } catch (error) {
    return { fault: toFault(error) };
  }
}
