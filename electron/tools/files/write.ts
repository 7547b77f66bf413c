import { z } from 'zod';
import { Failure, isFailure } from '#shared/failure';
import { LIMITS } from '#shared/limits';
import { isWithin } from '../../base/paths';
import { defineTool, type Plan, pathArgument, type ToolContext } from '../builtin';
import { MARK } from '../secrets/placeholder';
import { refusePlaceholders } from '../secrets/refuse';
import { restoreMarkedLines, restoreSecrets } from '../secrets/restore';
import { readText, statFile } from './contents';
import { appendDurably, type Change, commitChanges, exists, moveDurably, requireAbsent } from './durable';
import { type FilePatch, parseFilePatches } from './patch';
import { currentText, previewChanges } from './preview';
import { keepingBom, replaceText } from './text-edits';

/** Paths are located again here, since a link may have changed while the call waited for consent or its turn. */
export function inTurn({ writes }: ToolContext, work: Plan['run']): Plan['run'] {
  return (signal) =>
    writes(() => {
      if (signal.aborted) throw new Failure('cancelled', 'The change was stopped before it began.');
      return work(signal);
    });
}

/** Text without this word holds no placeholder, however it was escaped or cut. */
const mayHoldPlaceholder = (text: string): boolean => /redacted/i.test(text);

/** A file that is absent, or that no tool can read as text, has given no secret to put back. */
async function textOrNothing(path: string): Promise<string> {
  if (!exists(path)) return '';
  return readText(path, LIMITS.valueBytes).catch((error) => {
    if (isFailure(error, 'not_text') || isFailure(error, 'too_large')) return '';
    throw error;
  });
}

/** `note` follows what the result says of the file. */
type Noted = Change & { note?: string; isSame?: boolean };

function sayDone({ path, content, note = '', isSame }: Noted, { workspace }: ToolContext): string {
  const name = workspace.show(path);
  if (isSame) return `Nothing changed in ${name}.${note}`;
  return `${content === null ? 'Deleted' : 'Wrote'} ${name}.${note}`;
}

async function changeFiles(
  context: ToolContext,
  { paths, ...about }: { title: string; request: string; paths: string[] },
  changes: () => Promise<Noted[]>,
): Promise<Plan> {
  const { workspace } = context;
  // Nobody is asked to allow a placeholder that will be refused. Other faults show in the preview and in the run.
  if (mayHoldPlaceholder(about.request)) {
    await changes().catch((error) => {
      if (isFailure(error, 'hidden_secret')) throw error;
    });
  }
  return {
    touches: { kind: 'write', paths },
    preview: () => previewChanges(about, changes, workspace),
    run: inTurn(context, async () => {
      const all = await changes();
      const made = all.filter(({ isSame }) => !isSame);
      await commitChanges(made);
      const lines = all.map((change) => sayDone(change, context));
      const artifacts = made.filter(({ content }) => content !== null).map(({ path }) => ({ path }));
      return { value: lines.join('\n'), artifacts };
    }),
  };
}

export const write = defineTool(
  'Write a text file, creating its parent folders.',
  {
    file_path: pathArgument,
    content: z.string(),
    mode: z.enum(['overwrite', 'create', 'append']).default('overwrite').describe('create fails if the file exists.'),
    separator: z.string().default('').describe('With append: goes before the content, unless the file is empty.'),
  },
  async ({ file_path, content, mode, separator }, context) => {
    refusePlaceholders(file_path, 'A path');
    refusePlaceholders(separator, 'A separator');
    const locate = (): string => context.workspace.locate(file_path, 'write');
    const located = locate();
    const name = context.workspace.show(located);
    const title = `${mode === 'append' ? 'Append to' : 'Write'} ${name}`;

    async function restored(path: string): Promise<{ content: string; note?: string }> {
      if (!mayHoldPlaceholder(content)) return { content };
      const file = { name, text: await textOrNothing(path) };
      const text = restoreSecrets(content, file, context.secrets());
      const whole = mode === 'overwrite' ? restoreMarkedLines(text, file, context.secrets()) : text;
      return { content: whole, note: whole === text ? '' : ` It keeps its own values where the text had ${MARK}.` };
    }

    const plan = await changeFiles(context, { title, request: content, paths: [located] }, async () => {
      const path = locate();
      if (mode === 'create') requireAbsent(path);
      const change = await restored(path);
      const start = mode === 'append' && exists(path) ? await currentText(path) : '';
      const note =
        (change.note ?? '') + (separator && mode !== 'append' ? ' The separator is only used by append.' : '');
      return [{ path, note, content: start + (start && separator) + change.content }];
    });
    if (mode !== 'append') return plan;
    return {
      touches: {
        kind: 'append',
        paths: [located],
        text: separator || mayHoldPlaceholder(content) ? undefined : content,
      },
      preview: plan.preview,
      run: inTurn(context, async () => {
        const path = locate();
        const isSeparated = separator !== '' && exists(path) && (await statFile(path)).size > 0;
        await appendDurably(path, (isSeparated ? separator : '') + (await restored(path)).content);
        return { value: `Appended to ${name}.`, artifacts: [{ path }] };
      }),
    };
  },
);

export const edit = defineTool(
  'Replace exact text in a file. The old text must occur once, unless replace_all is set.',
  {
    file_path: pathArgument,
    old_string: z.string().min(1),
    new_string: z.string(),
    replace_all: z.boolean().default(false),
  },
  (args, context) => {
    const locate = (): string => context.workspace.locate(args.file_path, 'write');
    const name = context.workspace.show(locate());
    const request = `Replace:\n${args.old_string}\n\nWith:\n${args.new_string}`;
    return changeFiles(context, { title: `Edit ${name}`, request, paths: [locate()] }, async () => {
      const path = locate();
      const file = { name, text: await currentText(path) };
      const secrets = context.secrets();
      const replacement = {
        ...args,
        old_string: restoreSecrets(args.old_string, file, secrets),
        new_string: restoreSecrets(args.new_string, file, secrets),
      };
      const content = keepingBom(file.text, (text) => replaceText(name, text, replacement, secrets));
      return [{ path, content, isSame: content === file.text }];
    });
  },
);

async function changesOf(patches: FilePatch[], { workspace, secrets }: ToolContext): Promise<Noted[]> {
  const changes = new Map<string, Noted>();
  for (const { from, to, mode, apply } of patches) {
    // Deleting or renaming a link must not take away the file that it points to.
    const locate = from === to ? workspace.locate : workspace.locateEntry;
    const [source, path] = [from && locate(from, 'write'), to && locate(to, 'write')];
    const before = source
      ? (changes.get(source)?.content ?? (await currentText(workspace.locate(source, 'write'))))
      : '';
    const file = { name: from ?? to ?? '', text: before };
    const content = keepingBom(before, (text) => apply(text, (lines) => restoreSecrets(lines, file, secrets())));
    if (path && path !== source && changes.get(path)?.content !== null) {
      if (changes.has(path)) throw new Failure('invalid_patch', `The patch creates ${to} twice.`);
      requireAbsent(path);
    }
    if (path) {
      const earlier = changes.get(path);
      const isSame = path === source && content === before && (!earlier || earlier.isSame);
      const note = mode ? ` Its mode was not set to ${mode}, which takes a command.` : earlier?.note;
      changes.set(path, { path, content, permissionsOf: source, isSame, note });
    }
    if (source && source !== path) changes.set(source, { path: source, content: null });
  }
  return [...changes.values()];
}

export const applyPatch = defineTool(
  'Add, change, rename and delete text files. Nothing changes unless the whole patch fits.',
  { patch: z.string().describe('A unified diff, or a block from "*** Begin Patch" to "*** End Patch".') },
  async ({ patch }, context) => {
    const patches = await parseFilePatches(patch);
    const names = new Set(patches.flatMap(({ from, to }) => [from, to]).filter((name) => name !== undefined));
    refusePlaceholders([...names], 'A path');
    const { locate, locateEntry } = context.workspace;
    for (const name of names) locate(name, 'write');
    const paths = patches.flatMap(({ from, to }) =>
      [from, to].flatMap((name) => (name ? [(from === to ? locate : locateEntry)(name, 'write')] : [])),
    );
    const title = `Patch ${names.size === 1 ? [...names].join() : `${names.size} files`}`;
    return changeFiles(context, { title, request: patch, paths }, () => changesOf(patches, context));
  },
);

export const move = defineTool(
  'Move or rename a file or folder, creating parent folders. It never overwrites.',
  { source: pathArgument, destination: pathArgument.describe('The whole new path, not the folder to move into.') },
  ({ source, destination }, context) => {
    const { workspace, home } = context;
    refusePlaceholders(destination, 'A path');
    function locate(): [string, string] {
      const [from, to] = [workspace.locateEntry(source, 'write'), workspace.locateEntry(destination, 'write')];
      if (isWithin(from, home)) throw new Failure('protected_path', `${source} holds Repertoire's data folder.`);
      if (isWithin(from, to)) throw new Failure('invalid_arguments', `${source} cannot move into itself.`);
      return [from, to];
    }
    const ends = locate();
    const route = ends.map(workspace.show);
    return {
      touches: { kind: 'move', from: ends[0], to: ends[1] },
      preview: async () => ({ title: `Move ${route[0]}`, kind: 'text', text: route.join(' → ') }),
      run: inTurn(context, async () => {
        const [from, to] = locate();
        await moveDurably(from, to);
        return { value: `Moved ${route.join(' to ')}.`, artifacts: [{ path: to }] };
      }),
    };
  },
);
