import type { chats } from '#shared/contract/chats';
import type { Service } from '#shared/contract/procedure';
import type { Catalog } from '../catalog';
import type { Runs } from '../engine';
import type { Foundation } from '../foundation';
import type { Models } from '../models';

export interface Chats extends Service<typeof chats> {
  close(): Promise<void>;
}

export function createChats(_deps: Foundation & { catalog: Catalog; runs: Runs; models: Models }): Chats {
  return { close: async () => {} } as Chats;
}
