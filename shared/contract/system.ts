import { z } from 'zod';
import { THEMES, type Theme } from '../themes';
import { returns, streams } from './procedure';

export type Topic =
  | 'catalog'
  | 'runs'
  | 'chats'
  | 'models'
  | 'tools'
  | 'connections'
  | 'connection_use'
  | 'sign_ins'
  | 'triggers'
  | 'outcomes'
  | 'evals'
  | 'engines'
  | 'drafts'
  | 'theme'
  | 'workspaces'
  | 'gate';

/** Why a model request is waiting to be sent again, as a sentence with no full stop, and until when. */
export type RetryWait = { reason: string; until: number };

export type HostEvent =
  /** Stored state changed: that of the run or chat `id`, or without one, anything under the topic. */
  | { kind: 'changed'; topic: Topic; id?: string }
  /** A model request of this chat message or run has begun to wait. */
  | ({ kind: 'retry_wait'; id: string } & RetryWait)
  /** A command of this run has been waiting a while for the copy of its folder that undo needs. */
  | { kind: 'copying'; id: string; folder: string }
  /** Another process wrote to the data folder, so anything may have changed. */
  | { kind: 'changed_elsewhere' }
  /** All the text and reasoning so far of a reply that is streaming; `id` is a chat message's or a run's. */
  | { kind: 'text'; id: string; text: string; reasoning: string };

export type Check = { id: string; label: string; ok: boolean; detail: string; remedy?: string };

export type SystemInfo = {
  version: string;
  dataFolder: string;
  homeFolder: string;
  /** The operating system, as Node names it. */
  os: string;
  /** False in a browser, where a folder is typed instead. */
  hasFolderDialog: boolean;
};

export type Backup = { path: string; bytes: number };

export const system = {
  info: returns<SystemInfo>(),
  /** Python (`python`), pytest (`pytest`), `uv`, the sandbox (`sandbox`), Git (`git`), `proxy` and `certificates`. */
  doctor: returns<Check[]>(),
  /** Null until one is chosen. */
  theme: returns<Theme | null>(),
  setTheme: returns<void>().input(z.object({ theme: z.enum(THEMES) })),
  pickFolder: returns<string | null>().input(z.object({ title: z.string() })),
  /** Folders whose path starts with what has been typed. */
  completeFolder: returns<string[]>().input(z.object({ typed: z.string() })),
  openLink: returns<void>().input(z.object({ url: z.url({ protocol: /^https?$/ }) })),
  /** `destination` is a new file, or the folder to put one in. Keys are left out. */
  backUp: returns<Backup>().input(z.object({ destination: z.string().min(1) })),
  /** Events in batches, with repeats folded. The first batch is empty and says that the watch has begun. */
  watch: streams<HostEvent[]>(),
};
