import { Failure } from '#shared/failure';
import type { RemoteQueue } from '../../store/runs';
import { folderQueue } from '../protocol';

export function noWorker({ server, taskQueue }: RemoteQueue): Failure {
  const folder = taskQueue.slice(folderQueue(server.taskQueue, '').length);
  const cause = `No worker on the task queue "${server.taskQueue}" ${folder ? `has the folder ${folder}` : 'is running'}.`;
  return new Failure('no_worker', `${cause} The run will go on as soon as one ${folder ? 'does' : 'is'}.`);
}

export const workerFault = (cause: string): Failure =>
  new Failure('worker_fault', `A worker cannot go on with the run: ${cause}`);
