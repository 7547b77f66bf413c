// Which reads a new effect may have made out of date. An effect touches some subjects, and a read depends on some. In
// doubt they overlap: a read that is made again costs little.
import { isJsonObject, type Json, type JsonObject } from '../json';
import { toolDeclaration } from '../tools/declarations';
import { HTTP_TOOL } from '../tools/names';

type Call = { tool?: string; input: Json };

const ANYTHING = 'anything';
const ANY_FILE = 'any file';
export const SOME_FILE = 'some file';
/** While a run waits, anyone may change its folder. */
export const A_WAIT = 'a wait';

const WRITE_ONE_FILE = ['write', 'edit', 'save_file'];
const READ_ONE_FILE = ['read', 'read_text', 'pdf', 'load_file', 'send_file'];

export const argumentsOf = ({ input }: Call): JsonObject => (isJsonObject(input) ? input : {});

/** By its name alone, since a path to it can be written in many ways. */
export const fileAt = (path: string): string => `file ${path.split(/[/\\]/).at(-1)?.normalize().toLowerCase()}`;

function fileOf(call: Call): string | undefined {
  const { file_path, path = file_path } = argumentsOf(call);
  return typeof path === 'string' ? fileAt(path) : undefined;
}

function servicesOf(call: Call): string[] {
  const { connection, url } = argumentsOf(call);
  const host = typeof url === 'string' && /^https?:\/\/([^/?#]+)/i.exec(url)?.[1]?.toLowerCase();
  return [...(typeof connection === 'string' ? [`connection ${connection}`] : []), ...(host ? [`host ${host}`] : [])];
}

/** `written` is where its paths lead, past any link. */
export function touchedBy(effect: Call, written: string[] = []): string[] {
  const { tool = '' } = effect;
  if (tool === HTTP_TOOL) return servicesOf(effect);
  if (toolDeclaration(tool)?.ability !== 'write') return [ANYTHING];
  return [SOME_FILE, (WRITE_ONE_FILE.includes(tool) && fileOf(effect)) || ANY_FILE, ...written.map(fileAt)];
}

export function readBy(read: Call): string[] {
  const { tool = '' } = read;
  const ability = toolDeclaration(tool)?.ability;
  if (ability === 'network') return tool === 'web_search' ? [] : [ANYTHING, ...servicesOf(read)];
  if (ability !== 'read') return [];
  if (!READ_ONE_FILE.includes(tool)) return [ANYTHING, SOME_FILE];
  // A stored file, which is named by its content, never changes.
  const file = fileOf(read);
  return file ? [ANYTHING, ANY_FILE, file] : [];
}
