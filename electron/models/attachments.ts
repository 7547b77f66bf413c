// Reads what a prompt has attached. The bytes go to the provider, and the journal holds only the block that names them.
import { readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { attachedTo } from '#shared/agents/prompt';
import type { Attached, ModelRequest } from '#shared/agents/request';
import { Failure } from '#shared/failure';
import type { FileValue } from '#shared/files';
import { inMiB, LIMITS } from '#shared/limits';
import { readBounded } from '../base/bounded';
import { explainFileError } from '../tools/files/errors';
import { filesOf } from '../tools/files/source';
import { workspaceOf } from '../tools/profile/of-run';
import type { ToolScope } from '../tools/tool';
import { type Attachment, type Attachments, keyOf, PDF, TEXT } from './wire/attachment';

const BY_EXTENSION = new Map([
  ['.png', 'image/png'],
  ['.jpg', 'image/jpeg'],
  ['.jpeg', 'image/jpeg'],
  ['.gif', 'image/gif'],
  ['.webp', 'image/webp'],
]);

/** How each kind begins, in hex. Anthropic refuses a JPEG that is called a PNG, so a file's name is not believed. */
const SIGNATURES: [string, RegExp][] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
  [PDF, /^(efbbbf)?(0a|0d|20)*255044462d/],
];

const UTF_16 = new Map([
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
]);

export type Reading = { scope: ToolScope; home: string; redact(text: string): string };

export async function readAttachments({ messages }: ModelRequest, reading: Reading): Promise<Attachments> {
  const blocks = messages.flatMap((message) => (message.role === 'user' ? attachedTo(message.content) : []));
  const attachments = new Map<string, Attachment>();
  let room: number = LIMITS.valueBytes;
  for (const block of blocks) {
    if (attachments.has(keyOf(block))) continue;
    const attachment = await read(block, room, reading);
    room -= attachment.bytes.length;
    attachments.set(keyOf(block), attachment);
  }
  return attachments;
}

const read = (block: Attached, room: number, reading: Reading): Promise<Attachment> =>
  block.type === 'file'
    ? readOwn(block.file, room, reading)
    : readImage(block.path, room, reading).catch(explainFileError);

const noRoomFor = (name: string): Failure =>
  new Failure('too_large', `With ${name}, the request's files pass the limit of ${inMiB(LIMITS.valueBytes)}.`);

/** Sending an image reads the working folder, so it is held to the same rules as the `read` tool. */
async function readImage(path: string, room: number, { scope, home }: Reading): Promise<Attachment> {
  if (!scope.ceiling.includes('read')) {
    throw new Failure('beyond_ceiling', `Sending the image ${path} needs the read ability, which this run lacks.`);
  }
  const real = workspaceOf(scope, home).locate(path, 'read');
  const mediaType = BY_EXTENSION.get(extname(real).toLowerCase());
  const file = await stat(real);
  if (!mediaType || !file.isFile()) throw new Failure('invalid_image', `${path} is not a PNG, JPEG, GIF or WebP file.`);
  if (file.size > room) throw noRoomFor(path);
  return { bytes: await readFile(real), mediaType };
}

async function readOwn(file: FileValue, room: number, { scope, redact }: Reading): Promise<Attachment> {
  const { name } = file;
  if (file.size > room) throw noRoomFor(name);
  const bytes = await readBounded(filesOf(scope).open(file), name, room);
  const start = bytes.toString('hex', 0, 32);
  const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
  if (mediaType) return { name, bytes, mediaType };
  const text = textIn(bytes, UTF_16.get(start.slice(0, 4)));
  if (text !== undefined) return { name, bytes: Buffer.from(redact(text)), mediaType: TEXT };
  const remedy = file.media_type.startsWith('text/') ? 'Save it as UTF-8.' : 'Convert it to one of those first.';
  const kinds = 'a PNG, JPEG, GIF or WebP image, a PDF, or text in UTF-8';
  throw new Failure('unsupported_file', `A model can be given ${kinds}, and ${name} is none of them. ${remedy}`);
}

function textIn(bytes: Buffer, encoding = 'utf-8'): string | undefined {
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}
