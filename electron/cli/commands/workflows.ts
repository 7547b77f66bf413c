import { relative, sep } from 'node:path';
import type { Command } from 'commander';
import { shellWord } from '#shared/shell-word';
import { addExamples } from '../help';
import type { Session } from '../session';
import { addEvalCommand } from './workflows/eval';

const PATH = "the program's folder or file";

const EXAMPLES = [
  'workflows new tidy_note',
  'workflows new tidy_folder --format python',
  'workflows types',
  'workflows validate ./tidy_note.program.ts',
  'workflows test ./tidy_note.program.ts',
  'workflows test ./tidy_note.program.ts --update',
  'workflows publish ./tidy_note.program.ts --replace',
  'workflows register ./release.yaml',
  'workflows update ./tidy_folder',
  'workflows unpublish tidy_note',
  'workflows unpublished',
  'workflows list',
  'workflows list csv',
  'workflows show release 1.0.0 --json',
  'workflows favorite release_notes',
];

type PublishFlags = { replace?: boolean; expectedRevision?: string; yes?: boolean };

export function addWorkflowCommands(program: Command, session: Session): void {
  const workflows = program
    .command('workflows')
    .alias('workflow')
    .description('write, test, publish and list programs');
  addExamples(workflows, ...EXAMPLES);
  addAuthoringCommands(workflows, session);
  addEvalCommand(workflows, session);
  addUnpublishingCommands(workflows, session);
  addBrowsingCommands(workflows, session);
}

function addAuthoringCommands(workflows: Command, session: Session): void {
  workflows
    .command('new')
    .description('make a small program that passes its own tests')
    .argument('<name>', "the program's public name")
    .option('--format <format>', 'its format; a wrong one lists them all', 'typescript')
    .option('--dir <folder>', 'where to make it', '.')
    .action(async (name: string, { format, dir }: { format: string; dir: string }) => {
      const { path, files } = await (await session.host()).authoring.create({ name, format, folder: dir });
      const text = `Made ${path}\nNext: repertoire workflows test ${shellWord(relative('.', path).replaceAll(sep, '/'))}`;
      session.reply({ json: { ok: true, name, format, path, files }, text });
    });

  workflows
    .command('types')
    .description('write the types of the library that programs import, for your editor')
    .argument('[folder]', 'where the programs are', '.')
    .action(async (folder: string) =>
      session.reply(await (await import('./workflows/types')).writeTypes(session, folder)),
    );

  workflows
    .command('validate')
    .description('check a program without running any of it')
    .argument('<path>', PATH)
    .action(async (path: string) =>
      session.reply(await (await import('./workflows/validate')).validate(session, path)),
    );

  workflows
    .command('test')
    .description("run a program's tests on a snapshot, in the sandbox")
    .argument('<path>', PATH)
    .option('--upgrade', "first move a script's packages to the newest versions that it allows")
    .option(
      '--update',
      'first record again the recorded tests that fail; it asks the real model, and performs no effect',
    )
    .option('--workdir <folder>', 'the folder that --update works on a copy of; the current one by default')
    .action(async (path: string, flags) =>
      session.reply(await (await import('./workflows/publish')).test(session, path, flags)),
    );

  const publishing = {
    publish: 'test a program afresh, and commit what was tested to the catalog',
    register: 'publish, but take a single file with no tests and mark it untested',
  };
  for (const [name, description] of Object.entries(publishing)) {
    workflows
      .command(name)
      .description(description)
      .argument('<path>', PATH)
      .option('--replace', 'publish over the program, or the version, that is there')
      .option('--expected-revision <commit>', 'refuse unless the published program is still at this commit')
      .option('--yes', 'do not ask before taking a name that is in use, or undoing a revision')
      .action(async (path: string, flags: PublishFlags) => {
        const { publish } = await import('./workflows/publish');
        session.reply(await publish(session, path, { ...flags, register: name === 'register' }));
      });
  }

  workflows
    .command('update')
    .description('merge the revisions that were published since into a working copy')
    .argument('<path>', PATH)
    .action(async (path: string) => session.reply(await (await import('./workflows/update')).update(session, path)));
}

function addUnpublishingCommands(workflows: Command, session: Session): void {
  workflows
    .command('unpublish')
    .description('take a published program out of the catalog, and keep its history')
    .argument('<program>', 'its name')
    .action(async (name: string) => {
      const { unpublish } = await import('./workflows/unpublish');
      session.reply(await unpublish(await session.host(), name));
    });

  workflows
    .command('unpublished')
    .description('list the programs that were unpublished, and where their histories are')
    .action(async () => {
      const { listUnpublished } = await import('./workflows/unpublish');
      session.reply(await listUnpublished(await session.host()));
    });
}

function addBrowsingCommands(workflows: Command, session: Session): void {
  workflows
    .command('list')
    .description('list the catalog, and why any program cannot be used')
    .argument('[words...]', 'only the programs with all of these in their name, summary or tags')
    .action(async (words: string[]) =>
      session.reply(await (await import('./workflows/browse')).list(session, words.join(' '))),
    );

  workflows
    .command('show')
    .description("show a program's input, abilities, digest, provenance and pins")
    .argument('<name>', 'its name, or its path where the name is ambiguous')
    .argument('[version]', 'a published version or commit; the latest by default')
    .action(async (name: string, version?: string) => {
      const { show } = await import('./workflows/browse');
      session.reply(await show(await session.host(), version === undefined ? name : `${name}@${version}`));
    });

  workflows
    .command('favorite')
    .description('keep a program in the sidebar')
    .argument('<name>', 'its name')
    .option('--remove', 'take it off the favorites')
    .action(async (name: string, { remove }: { remove?: boolean }) => {
      const { favorite } = await import('./workflows/browse');
      session.reply(await favorite(await session.host(), name, !remove));
    });
}
