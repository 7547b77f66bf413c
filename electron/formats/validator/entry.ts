// The validator's thread, which is bundled by itself.
import Tinypool from 'tinypool';
import { toFailureRecord } from '#shared/failure';
import { createFormats } from '..';
import { createMachine } from '../machine';
import type { Answer, Job, ThreadSetup } from './thread';

const setup: ThreadSetup = Tinypool.workerData;
const formats = createFormats(createMachine(setup));

export default async function validate({ format, source, options }: Job): Promise<Answer> {
  try {
    return { validation: await formats.get(format).validate(source, options) };
  } catch (error) {
    return { failure: toFailureRecord(error) };
  }
}
