import type { IncomingHttpHeaders } from 'node:http';

export type MockedProvider = 'openai' | 'anthropic' | 'google' | 'openrouter' | 'local';

export interface MockRequest {
  provider: MockedProvider;
  /** The format of the request, which its path decides. */
  wire: 'chat' | 'responses' | 'anthropic' | 'google';
  model: string;
  headers: IncomingHttpHeaders;
  /** As it came, in the provider's own format. */
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into whichever format they chose.
  body: any;
  /** The body as text, for asking whether something was sent. */
  raw: string;
  /** Resolves when the connection ends, whichever side ends it. */
  closed: Promise<unknown>;
}

/** A `body` is sent in place of the one that the format would make of the message and the code. */
export type Fault = {
  status: number;
  message?: string;
  code?: string;
  body?: object;
  headers?: Record<string, string>;
};

/** Something that a real service refuses, in its own words. A refused request takes no reply from the script. */
export type Rule = (request: MockRequest) => Fault | undefined;
