import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { causeOf, Failure, isFailure, messageOf } from '#shared/failure';
import { type Json, parseJson } from '#shared/json';
import { offsetPastNesting } from '#shared/json-text';
import { inMiB, LIMITS } from '#shared/limits';
import { decodeText } from '#shared/text';

const refusal = (file: string, cause: string): Failure => new Failure('invalid_input', `Cannot read ${file}. ${cause}`);

/** A file, or stdin for `-`. Reading stops as soon as it has passed the limit. */
export async function readUpTo(file: string, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > limit) break;
    }
  } catch (error) {
    throw new Failure('invalid_input', `Cannot read ${file}: ${causeOf(error)}.`);
  }
  return Buffer.concat(chunks);
}

export async function readBytes(file: string, limit: number): Promise<Buffer> {
  const bytes = await readUpTo(file, limit);
  if (bytes.length > limit) throw refusal(file, `It is larger than the limit of ${inMiB(limit)}.`);
  return bytes;
}

export async function readText(file: string, limit: number): Promise<string> {
  const bytes = await readBytes(file, limit);
  if (!isUtf8(bytes)) throw refusal(file, 'It is not UTF-8 text. Save it as UTF-8.');
  return decodeText(bytes);
}

export async function readJson(file: string): Promise<Json> {
  const text = await readText(file, LIMITS.valueBytes);
  if (offsetPastNesting(text) !== undefined)
    throw refusal(file, `It nests deeper than the limit of ${LIMITS.nesting} levels.`);
  try {
    return parseJson(text);
  } catch (error) {
    throw refusal(file, isFailure(error) ? error.message : `It is not JSON: ${messageOf(error)}`);
  }
}
