import { createScanner } from 'jsonc-parser';
import { LIMITS } from './limits';

/** Where JSON text first nests past the limit. Read from its tokens, since parsing it could use up stack or memory. */
export function offsetPastNesting(text: string): number | undefined {
  const scanner = createScanner(text, true);
  const closers: string[] = [];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const first = text[scanner.getTokenOffset()];
    if (first === '{' || first === '[') closers.push(first === '{' ? '}' : ']');
    else if (first === closers.at(-1)) closers.pop();
    if (closers.length > LIMITS.nesting) return scanner.getTokenOffset();
  }
  return undefined;
}
