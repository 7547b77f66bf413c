import { devNull } from 'node:os';
import { encodeText } from '#shared/text';
import { reportOn } from '../catalog/reading/check';
import { type Draft, readProgram } from '../catalog/reading/read';
import { createFormats, type Formats } from '../formats';
import { createMachine } from '../formats/machine';
import type { ProgramFiles, ValidationReport } from './types';

export function createValidator(resources: string): (program: string | ProgramFiles) => Promise<ValidationReport> {
  // Validating belongs to no data folder, and writes nowhere.
  const base = { home: devNull, resources, env: process.env };
  const formats = createFormats(createMachine(base));
  return async (program) => {
    const draft = typeof program === 'string' ? await readProgram(formats, program) : draftOf(formats, program);
    const { ok, format, name, digest, diagnostics } = await reportOn(draft);
    return { ok, format, name, digest, diagnostics };
  };
}

function draftOf(formats: Formats, { format, entry, files }: ProgramFiles): Draft {
  const bytes = (content: string | Uint8Array): Uint8Array =>
    typeof content === 'string' ? encodeText(content) : content;
  const contents = new Map(Object.entries(files).map(([path, content]) => [path, bytes(content)]));
  return { format: formats.get(format), source: { entry, files: contents } };
}
