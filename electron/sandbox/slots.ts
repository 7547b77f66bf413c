import { once } from 'node:events';
import { createServer } from 'node:net';
import { sha256 } from '../base/digest';

export type Release = () => void;

/** Takes the slot of that name, or gives undefined if it is taken. */
export type TakeSlot = (name: string) => Promise<Release | undefined>;

/** On Linux, all processes that give the same `scope` share the slots. Elsewhere each has its own. */
export function createSlots(scope: string): TakeSlot {
  const prefix = `\0repertoire-${sha256(scope).slice(0, 32)}-`;
  const mine = new Set<string>();
  return async (name) => {
    if (mine.has(name)) return undefined;
    mine.add(name);
    const unlock = process.platform === 'linux' ? await lock(prefix + name) : () => {};
    if (!unlock) return void mine.delete(name);
    return () => {
      unlock();
      mine.delete(name);
    };
  };
}

/** An abstract socket serves as a lock: it leaves no file, and the kernel frees it when its holder dies. */
async function lock(address: string): Promise<Release | undefined> {
  const server = createServer((socket) => socket.destroy()).unref();
  try {
    await once(server.listen({ path: address, exclusive: true }), 'listening');
    return () => void server.close();
  } catch (error) {
    // Any other error means that there is no lock to be had, which is no reason to hold a command back.
    return (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? undefined : () => {};
  }
}
