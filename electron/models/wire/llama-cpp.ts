// llama.cpp leaves tools out of the prompt when the model's chat template has no place for them, and says nothing.
import { type Json, valueAt } from '#shared/json';
import { probeSignal, serverRoot } from './probing';

const PROBE_TOOL = 'is_this_tool_shown';
const REFUSAL =
  "This model's chat template does not support tools, so llama.cpp would leave them out. " +
  'Load a model that has tools, or give llama-server a template with --chat-template-file.';

/** A `fetch` that refuses a request whose tools llama.cpp would drop. It asks each time, since a restart changes that. */
export function refusingDroppedTools(send: typeof fetch): typeof fetch {
  const otherServers = new Set<string>();

  async function dropsTools(root: string, model: string, request: RequestInit): Promise<boolean> {
    const signal = probeSignal(request);
    async function call(path: string, body?: object): Promise<Json> {
      const init = { method: body ? 'POST' : 'GET', body: JSON.stringify(body), headers: request.headers, signal };
      const response = await send(`${root}/${path}`, init);
      if (response.status === 404) otherServers.add(root);
      return (await response.json()) as Json;
    }
    const props = await call(`props?${new URLSearchParams({ model })}`);
    if (valueAt(props, '/chat_template_caps/supports_tools') !== false) return false;
    // Some versions describe the tools themselves, so only the prompt can tell.
    const tools = [
      { type: 'function', function: { name: PROBE_TOOL, description: '', parameters: { type: 'object' } } },
    ];
    const applied = await call('apply-template', { model, messages: [{ role: 'user', content: 'Hello' }], tools });
    const prompt = valueAt(applied, '/prompt');
    return typeof prompt === 'string' && !prompt.includes(PROBE_TOOL);
  }

  return async (url, init = {}) => {
    const root = serverRoot(String(url));
    if (typeof init.body !== 'string' || !root || otherServers.has(root)) return send(url, init);
    const { model, tools } = JSON.parse(init.body);
    // If the server cannot be reached, the request itself will say so.
    const isDropped = tools?.length > 0 && (await dropsTools(root, model, init).catch(() => false));
    return isDropped ? Response.json({ error: { message: REFUSAL } }, { status: 400 }) : send(url, init);
  };
}
