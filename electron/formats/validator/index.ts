import type { Format, ProgramSource } from '#shared/formats/format';
import { type Formats, registryOf } from '..';
import type { ThreadSetup, Validate } from './thread';

/** Parsing this much takes about a frame. A smaller source is validated in less time than a thread takes to start. */
const MOST_BYTES_IN_PLACE = 16 * 1024;

const sizeOf = ({ files }: ProgramSource): number => [...files.values()].reduce((sum, file) => sum + file.length, 0);

/** The same formats, for a host that shares its thread with a window: they validate a large source on another. */
export function withValidatorThread(formats: Formats, setup: ThreadSetup): Formats {
  let thread: Promise<Validate> | undefined;
  const validateApart: Validate = async (job) => {
    thread ??= import('./thread').then(({ createThread }) => createThread(setup));
    return (await thread)(job);
  };
  const wrap = (format: Format): Format => ({
    ...format,
    validate: (source, options) =>
      sizeOf(source) > MOST_BYTES_IN_PLACE
        ? validateApart({ format: format.id, source, options })
        : format.validate(source, options),
  });
  return registryOf(formats.all.map(wrap));
}
