import { digestOf } from '#shared/digest';
import type { Snapshot } from '#shared/formats/format';
import { closureOf } from '#shared/formats/snapshot';
import { isRecording } from '#shared/recordings/names';
import type { Recording } from '#shared/recordings/recording';
import { version } from '../../package.json';
import { contentDigest } from '../base/digest';
import { authoredPart } from '../catalog/reading/check';
import type { Formats } from '../formats';

type MadeWith = NonNullable<Recording['madeWith']>;

/** Of what the author wrote: not the recordings, nor what publishing adds. */
export function ownDigest(
  formats: Formats,
  { format: id, source: stored }: Pick<Snapshot, 'format' | 'source'>,
): string {
  const format = formats.get(id);
  const authored = authoredPart({ format, source: stored });
  const source = format.pin?.(authored, new Map()) ?? authored;
  return contentDigest({ ...source, files: new Map([...source.files].filter(([path]) => !isRecording(path))) });
}

export const madeWith = (formats: Formats, snapshot: Snapshot): MadeWith => ({
  repertoire: version,
  code: digestOf(closureOf(snapshot).map((each) => ownDigest(formats, each))).slice(0, 16),
});

/** No byte of the program has changed, so no change of the author's can be missed. */
export const isReworded = (then: MadeWith | undefined, now: MadeWith): boolean =>
  then?.code === now.code && then.repertoire !== now.repertoire;
