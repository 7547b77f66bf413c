// A thread that holds programs, which is bundled by itself. The host gives it one turn at a time.
import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { createInstance, type Instance } from './instance';
import type { Answer, Request } from './messages';

const host = parentPort as MessagePort;

function stop(answer: Answer): never {
  host.postMessage(answer);
  // In a worker, this ends only the thread.
  process.exit();
}

async function serve(): Promise<void> {
  const messages = on(host, 'message');
  // The first message is the compiled QuickJS, which every thread shares.
  const [compiled]: [WebAssembly.Module] = (await messages.next()).value;
  const create = (): Promise<Instance> => createInstance(compiled, workerData, stop);
  const instances = new Map<number, Instance>();
  // Made while a short command is still reading its program.
  const spares = [await create()];

  for await (const [request] of messages as AsyncIterable<[Request]>) {
    if (request.type === 'forget') {
      instances.delete(request.id);
      continue;
    }
    const instance = instances.get(request.id) ?? spares.pop() ?? (await create());
    instances.set(request.id, instance);
    if (request.image) instance.load(request.image);
    host.postMessage(instance.turn(request.prompt));
  }
}

void serve();
