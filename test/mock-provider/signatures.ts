import { createHash } from 'node:crypto';
import type { MockRequest } from './request';

const digest = (value: unknown) =>
  createHash('sha256')
    .update(JSON.stringify(value, (key, member) => (key === 'cache_control' ? undefined : member)))
    .digest('hex')
    .slice(0, 16);

/** Holds only for this model, and for this very text. */
export const sign = (model: string, reasoning = '') => digest([model, reasoning]);

/** What the newest Claudes bind their thinking to: all that came before the message at `index`. */
export const bindingAt = ({ body }: MockRequest, index: number) =>
  digest([body.system, body.tools, body.messages.slice(0, index)]);
