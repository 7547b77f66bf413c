import { tag } from './conventions';

/** The old numbers, for the names that these globals use. */
const CODES: Record<string, number> = {
  InvalidCharacterError: 5,
  NotSupportedError: 9,
  InvalidStateError: 11,
  TypeMismatchError: 17,
  AbortError: 20,
  QuotaExceededError: 22,
  TimeoutError: 23,
  DataCloneError: 25,
};

export class DOMException extends Error {
  constructor(message = '', name = 'Error') {
    super(message);
    Object.defineProperty(this, 'name', { value: `${name}`, configurable: true, writable: true });
  }

  get code(): number {
    return CODES[this.name] ?? 0;
  }
}

tag({ DOMException });
