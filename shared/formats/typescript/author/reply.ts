import { FILES_SCHEMA, readReply, unusable } from '../../../author/reply';
import type { Writer, Written } from '../../format';
import { partsOf } from '../../source-paths';
import { LOCK_FILES, MANIFEST } from '../modules';

const REPLY = {
  type: 'object',
  required: ['name', 'files'],
  properties: { name: { type: 'string' }, files: FILES_SCHEMA },
};

const listsPackages = (path: string): boolean => [MANIFEST, ...LOCK_FILES].includes(partsOf(path).at(-1) ?? '');

/** A draft is tested before anyone has seen it, and testing installs its packages. So only a person chooses those. */
export const read: Writer['read'] = (text, current = {}) => {
  const { name, files } = readReply<Written>(REPLY, text);
  const changed = Object.keys(files).find((path) => listsPackages(path) && files[path] !== current[path]);
  if (changed) throw unusable(`Only a person can change ${changed}. Leave it out, and do without a new npm package.`);
  return { name, files };
};
