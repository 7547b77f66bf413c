/**
 * The program name being typed before the caret: after a `/` that begins the message, which uses the program, or
 * after an `@` that begins a word, which names it to the assistant. A path or an e-mail address is neither.
 */
export function mentionAt(text: string, caret: number): { start: number; query: string } | undefined {
  const match = /(?:^\/|(?<!\S)@)([^\s/@]*)$/.exec(text.slice(0, caret));
  return match ? { start: match.index, query: match[1] ?? '' } : undefined;
}
