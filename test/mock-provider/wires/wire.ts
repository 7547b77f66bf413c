import { stringifyJson } from '#shared/json';
import type { MockRequest } from '../request';

export type Answer = {
  text?: string;
  /** Sent as the model's provider sends it. Some show it only when asked to. */
  reasoning?: string;
  /** `arguments` as a string is sent as it is, where the format allows broken JSON. */
  toolCalls?: { name: string; arguments: object | string }[];
  /** `cached` and `written` are parts of `input`. `extra` holds a server's own members, such as OpenRouter's cost. */
  usage?: { input: number; output: number; cached?: number; written?: number; extra?: object };
  finish?: 'length' | 'filtered';
};

export type Filled = Answer &
  Required<Pick<Answer, 'text' | 'toolCalls' | 'usage'>> & { id: string; model: string; request: MockRequest };

/** A provider's own format, as far as a reply, an error and a list of models go. */
export interface Wire {
  /** Server-sent events: those that carry the text, and those that end the reply. */
  stream(answer: Filled): { body: string[]; ending: string[] };
  /** For a client that does not stream. It holds no reasoning or tool call. */
  whole(answer: Filled): object;
  error(status: number, message: string, code?: string): object;
  models(names: string[]): object;
}

export const data = (value: object) => `data: ${stringifyJson(value)}\n\n`;
export const words = (text: string) => text.match(/\s*\S+\s*|\s+/g) ?? [];
export const argumentText = (value: object | string) => (typeof value === 'string' ? value : stringifyJson(value));
