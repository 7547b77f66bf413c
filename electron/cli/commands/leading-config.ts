import { type Command, Option } from 'commander';

/**
 * Lets `--config FILE` come before the command, as Colossus users write it, whichever `workflows` command follows.
 * Anywhere else that it bounds nothing it is refused, since nobody should believe that a profile holds when it does not.
 */
export function allowLeadingConfig(program: Command): void {
  program
    .addOption(new Option('--config <file>', 'a sandbox profile, given before the command').hideHelp())
    .hook('preAction', (_, command) => {
      const { config } = program.opts();
      if (config === undefined) return;
      if (command.options.some(({ long }) => long === '--config')) command.setOptionValue('config', config);
      else if (command.parent?.name() !== 'workflows')
        program.error(`"${command.name()}" takes no --config. A run keeps the profile that it started with.`);
    });
}
