import { parse, stringify, type TomlTable } from 'smol-toml';
import { schemaReader } from '../../../agents/structured';
import { Failure } from '../../../failure';
import type { ProgramDraft } from '../../../tools/catalog-calls';
import { FORMAT_ID, MANIFEST, README } from '../layout';
import { ENTRY_POINT_GROUP, isPackageName, type Metadata, NAME_RULE } from '../manifest';

type Reply = { project_metadata: Metadata; readme?: string; files: ProgramDraft['files'] };

/** It is not sent as the request's schema, since providers refuse an object whose keys are not listed. */
const readReply = schemaReader<Reply>({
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
    files: { type: 'object', additionalProperties: { type: ['string', 'null'] } },
  },
});

/** The published program that a revision starts from. */
export type Origin = { name: string; revision: string; manifest?: string };

/** Throws `invalid_output` when a model's reply makes no draft. */
export function draftFrom(text: string, origin?: Origin): ProgramDraft {
  const reading = readReply(text);
  if ('problem' in reading) throw unusable(`The reply is not the JSON object that was asked for. ${reading.problem}`);
  const { project_metadata: metadata, readme, files } = reading.value;
  const { name } = metadata;
  if (origin && name !== origin.name) throw unusable(`A revision keeps its name: "${origin.name}", not "${name}".`);
  if (!isPackageName(name)) throw unusable(`"${name}" cannot name a program. ${NAME_RULE}`);
  return {
    format: FORMAT_ID,
    name,
    ...(origin && { base: origin.revision }),
    files: {
      ...files,
      ...(readme !== undefined && { [README]: readme }),
      [MANIFEST]: manifestFor(metadata, origin?.manifest),
    },
  };
}

const unusable = (message: string): Failure => new Failure('invalid_output', message);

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
