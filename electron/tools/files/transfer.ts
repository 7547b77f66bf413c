// Between the working folder and the files that are stored with a run.
import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { isFailure } from '#shared/failure';
import { type FileValue, isFileValue } from '#shared/files';
import { formatBytes } from '#shared/format-bytes';
import type { Json } from '#shared/json';
import { defineTool, pathArgument, pathOrFile, type ToolContext } from '../builtin';
import { refusePlaceholders } from '../secrets/refuse';
import type { ToolOutcome } from '../tool';
import { statFile } from './contents';
import { commitChanges, exists, requireAbsent } from './durable';
import { filesOf, keepCopy, requireOwn, untilAborted } from './source';
import { inTurn } from './write';

export const loadFile = defineTool(
  "Take a file of the working folder, as it is now, as one of the run's own.",
  { file_path: pathArgument },
  ({ file_path }, context) => ({
    run: async (signal) => ({ value: await keepCopy(context.workspace.locate(file_path, 'read'), context, signal) }),
  }),
);

/** A model gives a reference, which has become the file before it gets here. */
const fileArgument = z
  .unknown()
  .meta({ type: 'string', description: 'A reference to a file, such as file:scan.pdf.' })
  .refine((value): value is FileValue => isFileValue(value as Json), 'Must be a file, and not its path or its text');

async function describeSaving({ name, media_type, size, $file }: FileValue, path: string): Promise<string> {
  const lines = [`${name} (${media_type}, ${formatBytes(size)})`, `SHA-256 ${$file}`];
  if (exists(path)) lines.push(`It replaces the file that is there (${formatBytes((await stat(path)).size)}).`);
  return lines.join('\n');
}

export const saveFile = defineTool(
  "Save one of the run's files in the working folder, creating its parent folders.",
  {
    file_path: pathArgument,
    file: fileArgument,
    mode: z.enum(['overwrite', 'create']).default('overwrite').describe('create fails if the file exists.'),
  },
  async ({ file_path, file, mode }, context) => {
    await requireOwn(file, context.scope);
    refusePlaceholders(file_path, 'A path');
    const locate = (): string => context.workspace.locate(file_path, 'write');
    const name = context.workspace.show(locate());
    return {
      touches: { kind: 'write', paths: [locate()] },
      preview: async () => ({ title: `Save ${name}`, kind: 'text', text: await describeSaving(file, locate()) }),
      run: inTurn(context, async (signal) => {
        const path = locate();
        if (mode === 'create') requireAbsent(path);
        await commitChanges([{ path, content: untilAborted(filesOf(context.scope).open(file), signal) }]);
        return { value: `Wrote ${name}.`, artifacts: [{ path }] };
      }),
    };
  },
);

async function sendPath(given: string, context: ToolContext, signal: AbortSignal): Promise<ToolOutcome> {
  const path = context.workspace.locate(given, 'read');
  await statFile(path);
  const value = `Attached ${context.workspace.show(path)}.`;
  try {
    return { value, artifacts: [{ path, file: await keepCopy(path, context, signal) }] };
  } catch (error) {
    if (!isFailure(error) || !['hidden_secret', 'too_large', 'needs_blobs'].includes(error.code)) throw error;
    return { value, artifacts: [{ path }], binding: { warning: `${error.message} Only its path is attached.` } };
  }
}

async function sendOwn(file: FileValue, { scope }: ToolContext): Promise<ToolOutcome> {
  await requireOwn(file, scope);
  return { value: `Attached ${file.name}.`, artifacts: [{ path: file.name, file }] };
}

export const sendFile = defineTool(
  'Attach a file to the result that the user sees.',
  { path: pathOrFile },
  ({ path }, context) =>
    typeof path === 'string'
      ? { run: (signal) => sendPath(path, context, signal) }
      : { need: null, run: () => sendOwn(path, context) },
);
