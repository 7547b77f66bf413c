import type { Format, ProgramSource } from '#shared/formats/format';
import { type Formats, registryOf } from '..';
import { createThread, type ThreadSetup } from './thread';

/** Parsing this much takes about a frame. Less is done sooner in place than a thread can start. */
const MOST_BYTES_IN_PLACE = 16 * 1024;

const sizeOf = ({ files }: ProgramSource): number => [...files.values()].reduce((sum, file) => sum + file.length, 0);

/** The same formats, for a host that shares its thread with a window: they validate a large source on another. */
export function withValidatorThread(formats: Formats, setup: ThreadSetup): Formats {
  const validateApart = createThread(setup);
  const wrap = (format: Format): Format => ({
    ...format,
    validate: (source, options) =>
      sizeOf(source) > MOST_BYTES_IN_PLACE
        ? validateApart({ format: format.id, source, options })
        : format.validate(source, options),
  });
  return registryOf(formats.all.map(wrap));
}
