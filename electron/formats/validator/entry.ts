// The validator's thread, which is bundled by itself.
import { parentPort, workerData } from 'node:worker_threads';
import { toFailureRecord } from '#shared/failure';
import { createFormats } from '..';
import { createMachine } from '../machine';
import type { Answer, Job, ThreadSetup } from './thread';

const setup: ThreadSetup = workerData;
const formats = createFormats(createMachine(setup));

const reply = (answer: Answer): void => parentPort?.postMessage(answer);

parentPort?.on('message', async ({ id, format, source, options }: Job & { id: number }) => {
  try {
    reply({ id, validation: await formats.get(format).validate(source, options) });
  } catch (error) {
    reply({ id, failure: toFailureRecord(error) });
  }
});
