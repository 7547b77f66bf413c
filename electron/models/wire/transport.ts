import type { Http } from '../../network';
import type { ProviderSpec } from '../providers/providers';
import { cachingPrompts } from './caching';
import { refusingDroppedTools } from './llama-cpp';
import { speakingOllama } from './ollama';
import { cappingResponses } from './size-cap';

/** Gives each provider a `fetch` that does what it needs and the SDK does not do. */
export function createTransports(send: typeof fetch): (provider: ProviderSpec) => Pick<Http, 'fetch'> {
  const capped = cappingResponses(send);
  const anyServer = speakingOllama(refusingDroppedTools(capped));
  const special: Record<string, typeof fetch> = {
    anthropic: cachingPrompts(capped, () => true),
    openrouter: cachingPrompts(capped, (model) => /^~?anthropic\//.test(model)),
    ollama: speakingOllama(capped),
    llamacpp: refusingDroppedTools(capped),
    local: anyServer,
    // People give OpenAI's variables the address of their own server too.
    openai: anyServer,
  };
  return ({ id }) => ({ fetch: special[id] ?? capped });
}
