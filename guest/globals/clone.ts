import { tagOf } from './conventions';
import { DOMException } from './exception';

type Copy = (value: unknown) => unknown;

const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

const uncloneable = (what: string): DOMException => new DOMException(`${what} could not be cloned.`, 'DataCloneError');

/** An object of the same kind, less the members that may lead back to it. */
function shellOf(value: object, copy: Copy): object {
  if (Array.isArray(value)) return new Array(value.length);
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (value instanceof Date) return new Date(value.getTime());
  if (value instanceof RegExp) return new RegExp(value.source, value.flags);
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (value instanceof DOMException) return new DOMException(value.message, value.name);
  if (value instanceof Error) return new (ERRORS.find(({ name }) => name === value.name) ?? Error)(value.message);
  const kind = tagOf(value);
  if (ArrayBuffer.isView(value)) {
    const length = 'length' in value ? value.length : value.byteLength;
    return new (Reflect.get(globalThis, kind))(copy(value.buffer), value.byteOffset, length);
  }
  if (['Boolean', 'Number', 'String', 'BigInt'].includes(kind)) return Object(value.valueOf());
  // These never change.
  if (kind === 'Blob' || kind === 'File') return value;
  if (kind !== 'Object' && kind in globalThis) throw uncloneable(`A ${kind}`);
  return {};
}

function fill(shell: object, value: object, copy: Copy): void {
  const put = (key: string, enumerable: boolean): unknown =>
    Object.defineProperty(shell, key, {
      value: copy(Reflect.get(value, key)),
      enumerable,
      writable: true,
      configurable: true,
    });
  if (shell instanceof Map) for (const [key, member] of value as typeof shell) shell.set(copy(key), copy(member));
  else if (shell instanceof Set) for (const member of value as typeof shell) shell.add(copy(member));
  else if (shell instanceof Error) for (const key of ['stack', 'cause']) Object.hasOwn(value, key) && put(key, false);
  else if (Array.isArray(shell) || tagOf(shell) === 'Object') for (const key of Object.keys(value)) put(key, true);
}

export function structuredClone<Value>(original: Value, options?: { transfer?: unknown[] }): Value {
  if (options?.transfer?.length) {
    throw new DOMException('structuredClone cannot transfer in a program. Leave out transfer.', 'DataCloneError');
  }
  const copies = new Map<object, object>();
  function copy(value: unknown): unknown {
    if (typeof value === 'function' || typeof value === 'symbol') throw uncloneable(`A ${typeof value}`);
    if (typeof value !== 'object' || value === null) return value;
    if (!copies.has(value)) copies.set(value, shellOf(value, copy));
    return copies.get(value);
  }
  const result = copy(original);
  // The loop also reaches what is added on the way, so depth costs no stack.
  for (const [value, shell] of copies) fill(shell, value, copy);
  return result as Value;
}
