// What the TypeScript starters share to write their results, which are shown as Markdown.

/** Keeps a file's name or an issue's title from being read as markup, or from breaking a table. `a_b` is no markup. */
export const escaped = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[\\`*~[\]<>|&]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');

export const count = (number: number, noun: string): string =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

/** The cells are Markdown, so text from outside has to be `escaped`. */
export function table(columns: Record<string, 'left' | 'right'>, rows: string[][]): string {
  const rule = Object.values(columns).map((side) => (side === 'left' ? '---' : '--:'));
  return [Object.keys(columns), rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
