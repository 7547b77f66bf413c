// At `/v1`, Ollama drops the oldest messages of a request that is longer than its context, 4,096 tokens on most
// computers, and says nothing. Only its own API can set the context, or be told to refuse.
import { probeSignal, serverRoot } from '../probing';

/** A `fetch` that sends chat completions through Ollama's own API, whenever the server turns out to be Ollama. */
export function speakingOllama(send: typeof fetch): typeof fetch {
  const known = new Map<string, boolean>();

  async function isOllama(root: string, request: RequestInit): Promise<boolean> {
    if (!known.has(root)) {
      const response = await send(`${root}/`, { headers: request.headers, signal: probeSignal(request) });
      const isPlain = response.ok && response.headers.get('content-type')?.startsWith('text/plain');
      const greeting = isPlain ? await response.text() : await response.body?.cancel();
      // A proxy answers with an error of its own while the server behind it is down.
      if (response.status < 500) known.set(root, greeting === 'Ollama is running');
    }
    return known.get(root) ?? false;
  }

  return async (url, init = {}) => {
    const { body, headers, signal } = init;
    const root = serverRoot(String(url));
    if (typeof body !== 'string' || !root) return send(url, init);
    // If the server cannot be reached, the request itself will say so.
    if (!(await isOllama(root, init).catch(() => false))) return send(url, init);
    const { chat } = await import('./chat');
    return chat(
      (path, body) => send(`${root}/api/${path}`, { method: body ? 'POST' : 'GET', body, headers, signal }),
      body,
    );
  };
}
