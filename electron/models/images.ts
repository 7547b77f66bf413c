import { readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import type { ModelRequest } from '#shared/agents/request';
import { Failure } from '#shared/failure';
import { inMiB, LIMITS } from '#shared/limits';
import { explainFileError } from '../tools/files/errors';
import { openWorkspace, type Workspace } from '../tools/files/workspace';
import type { Profile } from '../tools/profile/profile';
import type { ToolScope } from '../tools/tool';
import type { Image, Images } from './wire/messages';

const MEDIA_TYPES = new Map([
  ['.png', 'image/png'],
  ['.jpg', 'image/jpeg'],
  ['.jpeg', 'image/jpeg'],
  ['.gif', 'image/gif'],
  ['.webp', 'image/webp'],
]);

/** Sending an image reads a file, so it is held to the same rules as the `read` tool. */
export async function readImages({ messages }: ModelRequest, scope: ToolScope, home: string): Promise<Images> {
  const paths = messages
    .flatMap((message) => (message.role === 'user' && typeof message.content !== 'string' ? message.content : []))
    .flatMap((block) => (block.type === 'image' ? [block.path] : []));
  const images = new Map<string, Image>();
  let room: number = LIMITS.valueBytes;
  for (const path of new Set(paths)) {
    if (!scope.ceiling.includes('read')) {
      throw new Failure('beyond_ceiling', `Sending the image ${path} needs the read ability, which this run lacks.`);
    }
    const workspace = openWorkspace(scope.workdir, home, scope.profile as Profile | null);
    const image = await readImage(workspace, path, room).catch(explainFileError);
    room -= image.bytes.length;
    images.set(path, image);
  }
  return images;
}

async function readImage(workspace: Workspace, path: string, room: number): Promise<Image> {
  const real = workspace.locate(path, 'read');
  const mediaType = MEDIA_TYPES.get(extname(real).toLowerCase());
  const file = await stat(real);
  if (!mediaType || !file.isFile()) throw new Failure('invalid_image', `${path} is not a PNG, JPEG, GIF or WebP file.`);
  if (file.size > room) {
    throw new Failure('too_large', `With ${path}, the request's images pass the limit of ${inMiB(LIMITS.valueBytes)}.`);
  }
  return { bytes: await readFile(real), mediaType };
}
