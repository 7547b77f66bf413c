// What a program cannot have, and what to use in its place.
import { PROGRAM_LIBRARY, TEST_LIBRARY } from '../exports';

const ours = (names: string): string => `Use ${names} from ${PROGRAM_LIBRARY}.`;

const FOR_THE_WEB = `Use fetch, or connection from ${PROGRAM_LIBRARY} for a service that needs a key.`;
const BY_COMMAND = `Run a command that does it, with bash from ${PROGRAM_LIBRARY}.`;
const FOR_THE_PROCESS =
  'Take settings as fields of the input, keep a key in a connection, and return or throw to end the run.';
const FOR_BYTES = 'Use Uint8Array, with TextEncoder and TextDecoder for text, and atob and btoa for base64.';
const FOR_THREADS = `Use Promise.all, or runProgram from ${PROGRAM_LIBRARY}.`;
const FOR_ITS_FOLDER = `Import a JSON file that lies beside the program, or read the run's folder with readText from ${PROGRAM_LIBRARY}.`;
const FOR_TESTS = `Use test, expect and mock from ${TEST_LIBRARY}.`;

const byName = (groups: Record<string, string>): Map<string, string> =>
  new Map(Object.entries(groups).flatMap(([names, advice]) => names.split(' ').map((name) => [name, advice] as const)));

/** Every module that Node has under a name with no `node:`. */
export const NODE_MODULES = byName({
  fs: ours('readText, write, list, glob or move'),
  child_process: ours('bash or exec'),
  'http https http2': FOR_THE_WEB,
  'net tls dgram dns': `${FOR_THE_WEB} For other protocols, run a command with bash.`,
  path: 'Paths are plain text with "/" on every system: join them yourself, or use the package pathe.',
  'url querystring punycode': 'Use the globals URL and URLSearchParams.',
  crypto: 'Use the global crypto, which has randomUUID, getRandomValues and subtle.digest.',
  'buffer string_decoder': FOR_BYTES,
  'util sys': 'Use the globals TextEncoder, TextDecoder and structuredClone, and console.log to show a value.',
  events: 'Use the global EventTarget.',
  stream: 'Use the globals ReadableStream and TransformStream.',
  timers: `Use the global setTimeout, or sleep from ${PROGRAM_LIBRARY}.`,
  'readline tty repl': ours('ask or approve'),
  process: FOR_THE_PROCESS,
  'os constants': BY_COMMAND,
  zlib: 'Use a package in plain JavaScript, such as fflate.',
  assert: `Throw an Error, or in a test use expect from ${TEST_LIBRARY}.`,
  console: 'Use the global console.',
  perf_hooks: 'Use the global performance.',
  'worker_threads cluster': FOR_THREADS,
  module: 'Use import.',
  'vm wasi v8': ours('executeCode'),
  'async_hooks domain': 'Pass the value on as an argument.',
  'inspector diagnostics_channel trace_events': 'Use console.log, whose output is kept with the run.',
});

export function inPlaceOfNodeModule(name: string): string {
  return NODE_MODULES.get(name) ?? (name === 'test' ? FOR_TESTS : BY_COMMAND);
}

export const TEST_RUNNERS = byName({ 'vitest @jest/globals bun:test mocha': FOR_TESTS });

/** Those of the language, as far as the engine has them. */
export const LANGUAGE_GLOBALS = `
  Object Function Array String Number Boolean Symbol BigInt Date RegExp Math JSON Reflect Proxy Promise Iterator
  Map Set WeakMap WeakSet WeakRef FinalizationRegistry ArrayBuffer SharedArrayBuffer DataView
  Int8Array Int16Array Int32Array Uint8Array Uint8ClampedArray Uint16Array Uint32Array BigInt64Array BigUint64Array
  Float16Array Float32Array Float64Array
  Error AggregateError EvalError InternalError RangeError ReferenceError SyntaxError TypeError URIError
  globalThis undefined NaN Infinity eval isFinite isNaN parseFloat parseInt
  decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape`
  .trim()
  .split(/\s+/);

export const MISSING_GLOBALS = byName({
  'process Deno Bun': FOR_THE_PROCESS,
  require: 'Use import.',
  'module exports': 'Use export.',
  Buffer: FOR_BYTES,
  '__dirname __filename': FOR_ITS_FOLDER,
  'global window': 'Use globalThis.',
  'document DOMParser': 'Parse HTML with a package in plain JavaScript, such as node-html-parser.',
  'setImmediate requestAnimationFrame': 'Use setTimeout or queueMicrotask.',
  clearImmediate: 'Use clearTimeout.',
  'XMLHttpRequest WebSocket EventSource': FOR_THE_WEB,
  FileReader: 'Use the text() or arrayBuffer() of the Blob.',
  'localStorage sessionStorage indexedDB': ours('readText and write'),
  'alert confirm prompt': ours('ask or approve'),
  Worker: FOR_THREADS,
  WebAssembly: `Use plain JavaScript, or executeCode from ${PROGRAM_LIBRARY}.`,
});

export const IN_PLACE_OF_IMPORT_META = FOR_ITS_FOLDER;
