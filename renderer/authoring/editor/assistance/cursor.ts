import type { EditorState } from '@codemirror/state';
import type { EditedProgram } from '#shared/contract/language';
import { currentEdits, type FileAddress, textsOf } from '../edits';

export type Cursor = EditedProgram & { file: string; offset: number };

/** The file's text goes along even when it is saved, since the disk may have other line endings. */
export function cursorIn({ path, file }: FileAddress, { doc }: EditorState, offset: number): Cursor {
  return { path, file, offset, unsaved: { ...textsOf(currentEdits(path)), [file]: doc.toString() } };
}

/** Help that fails must not interrupt typing. The list of problems says when the service is not working. */
export const orNothing = <Answer>(answer: Promise<Answer>): Promise<Answer | null> => answer.catch(() => null);
