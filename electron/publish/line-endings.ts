const BOM = '\uFEFF';

/** Editors work on this form. */
export const withPlainEndings = (text: string): string => text.replace(/\r\n?/g, '\n');

/**
 * Gives plain `text` the byte-order mark and line endings of `original`. Where those are mixed, a line that was there
 * keeps its own, so that saving changes no line that the author left alone.
 */
export function inStyleOf(original: string, text: string): string {
  const mark = original.startsWith(BOM) ? BOM : '';
  const pieces = original.slice(mark.length).split(/(\r\n?|\n)/);
  const endingsByLine = new Map<string, string[]>();
  for (let at = pieces.length - 2; at > 0; at -= 2) {
    const [line = '', ending = '\n'] = pieces.slice(at - 1, at + 1);
    const endings = endingsByLine.get(line) ?? [];
    endings.push(ending);
    endingsByLine.set(line, endings);
  }
  const usual = pieces[1] ?? '\n';
  const lines = withPlainEndings(text).split('\n');
  const last = lines.pop();
  return mark + lines.map((line) => line + (endingsByLine.get(line)?.pop() ?? usual)).join('') + last;
}
