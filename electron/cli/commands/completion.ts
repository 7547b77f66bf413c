import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, type Command } from 'commander';
import { type Candidate, complete } from '../complete';
import { addExamples } from '../help';
import type { Session } from '../session';

const SHELLS = ['bash', 'zsh', 'fish'];

export function addCompletionCommands(program: Command, session: Session): void {
  const completion = program
    .command('completion')
    .description('print the script that completes commands, program names and run ids in a shell')
    .addArgument(new Argument('<shell>', 'your shell').choices(SHELLS))
    .action((shell: string) => {
      const script = readFileSync(join(session.installation.resources, 'completion', `repertoire.${shell}`), 'utf8');
      session.reply({ json: { ok: true, script }, text: script.trimEnd() });
    });
  addExamples(
    completion,
    'completion bash > ~/.local/share/bash-completion/completions/repertoire',
    'completion zsh > ~/.repertoire.zsh  # then source it in ~/.zshrc, after compinit',
    'completion fish > ~/.config/fish/completions/repertoire.fish',
  );

  // What the scripts call. It prints `files`, or else `values` and a line for each, with a tab before its description.
  program
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action(async (words: string[]) => {
      const { candidates, files } = await complete(program, words, session.host);
      process.stdout.write(`${[files ? 'files' : 'values', ...candidates.flatMap(line)].join('\n')}\n`);
    });
}

function line({ value, description = '' }: Candidate): string[] {
  return /\p{Cc}/u.test(value) ? [] : [`${value}\t${description.replace(/\p{Cc}+/gu, ' ')}`];
}
