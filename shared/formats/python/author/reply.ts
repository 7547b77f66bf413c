import { parse, stringify, type TomlTable } from 'smol-toml';
import { FILES_SCHEMA, readReply, unusable } from '../../../author/reply';
import type { Writer, Written } from '../../format';
import { MANIFEST, README } from '../layout';
import { ENTRY_POINT_GROUP, isPackageName, type Metadata, NAME_RULE } from '../manifest';

type Reply = { project_metadata: Metadata; readme?: string; files: Written['files'] };

const REPLY = {
  type: 'object',
  required: ['project_metadata', 'files'],
  properties: {
    project_metadata: {
      type: 'object',
      required: ['name', 'summary', 'tags'],
      properties: {
        name: { type: 'string' },
        summary: { type: 'string' },
        tags: { type: 'array', items: { type: 'string' } },
      },
    },
    readme: { type: 'string' },
    files: FILES_SCHEMA,
  },
};

export const read: Writer['read'] = (text, current) => {
  const { project_metadata: metadata, readme, files } = readReply<Reply>(REPLY, text);
  const { name } = metadata;
  if (!isPackageName(name)) throw unusable(`"${name}" cannot name a program. ${NAME_RULE}`);
  const manifest = manifestFor(metadata, current?.[MANIFEST]);
  return { name, files: { ...files, ...(readme !== undefined && { [README]: readme }), [MANIFEST]: manifest } };
};

/** A person's manifest stays byte for byte, unless what it says has changed. */
function manifestFor({ name, summary, tags }: Metadata, existing = ''): string {
  const document = parse(existing, { integersAsBigInt: 'asNeeded' });
  const project = {
    ...((document.project as TomlTable | undefined) ?? { name, version: '0.1.0' }),
    description: summary,
    keywords: tags,
    'entry-points': { [ENTRY_POINT_GROUP]: { [name]: `workflows.${name}:${name}` } },
  };
  const updated = stringify({ ...document, project });
  return updated === stringify(document) ? existing : updated;
}
