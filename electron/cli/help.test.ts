import { expect, test } from 'vitest';
import { ROOT } from '#test/environment';
import { installationAt } from '../base/installation';
import { pathOf } from './help';
import { createProgram } from './main';
import { createSession } from './session';

const root = createProgram(createSession(installationAt(ROOT), false));
const below = (command) =>
  command
    .createHelp()
    .visibleCommands(command)
    .filter((each) => each.name() !== 'help');
const tree = (command) => [command, ...below(command).flatMap(tree)];

function examplesOf(command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return [...help.matchAll(/^ {2}repertoire (.*)/gm)].map(([, line]) => line);
}

/** The flags of an example that the command that it names does not have. */
function unknownFlags(example) {
  const words = example.replace(/'[^']*'|"[^"]*"| [|>#].*/g, '').split(' ');
  const command = tree(root).findLast((each) => pathOf(each).every((name, index) => words[index] === name));
  const known = [...command.options, ...root.options].flatMap(({ long, short }) => [long, short]);
  return words.filter((word) => /^--?[a-z]/.test(word) && !known.includes(word));
}

test.each(tree(root).map((command) => [pathOf(command).join(' '), command]))(
  '`repertoire %s --help` explains itself, with examples that it accepts',
  (_name, command) => {
    expect(command.description()).not.toBe('');
    expect(command.options.filter(({ description }) => !description).map(({ flags }) => flags)).toEqual([]);
    const examples = examplesOf(command);
    expect(examples).not.toEqual([]);
    expect(examples.flatMap(unknownFlags)).toEqual([]);
  },
);
