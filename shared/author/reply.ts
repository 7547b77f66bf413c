// What every format's writer needs to read a model's reply.
import { schemaReader } from '../agents/structured';
import { Failure } from '../failure';
import type { Json, JsonObject } from '../json';

export const FILES_SCHEMA = { type: 'object', additionalProperties: { type: ['string', 'null'] } };

export const unusable = (message: string): Failure => new Failure('invalid_output', message);

/** It is not sent as the request's schema, since providers refuse an object whose keys are not listed. */
export function readReply<Reply extends Json>(schema: JsonObject, text: string): Reply {
  const reading = schemaReader<Reply>(schema)(text);
  if ('problem' in reading) throw unusable(`The reply is not the JSON object that was asked for. ${reading.problem}`);
  return reading.value;
}
