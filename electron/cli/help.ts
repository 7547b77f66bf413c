import type { Command } from 'commander';

/** The words that name a command after `repertoire`. */
export function pathOf(command: Command): string[] {
  return command.parent ? [...pathOf(command.parent), command.name()] : [];
}

/**
 * Each line is what follows `repertoire`. A group's `--help` shows them all, and each of its commands shows its own,
 * so one call serves a whole group.
 */
export function addExamples(command: Command, ...lines: string[]): Command {
  return command.addHelpText('afterAll', ({ command: shown }) => {
    const own = lines.filter((line) => `${line} `.startsWith(`${pathOf(shown).join(' ')} `));
    return own.length > 0 ? exampleText(own) : '';
  });
}

export const exampleText = (lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  repertoire ${line}`).join('\n')}`;
