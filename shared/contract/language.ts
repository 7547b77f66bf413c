import { z } from 'zod';
import type { Diagnostic } from '../formats/format';
import { returns } from './procedure';

/** Offsets into a file's text, in UTF-16 code units. */
export type Span = { from: number; to: number };

/** Always a warning, which the gate does not see. It covers `length` code units. */
export type TypeProblem = Diagnostic & { length: number };

export type Suggestion = {
  name: string;
  /** As TypeScript calls it, such as `function`, `property` or `keyword`. */
  kind: string;
  /** Of two that match equally well, the one with the lower rank is more likely meant. */
  rank: number;
  /** What is typed where that is not `name`, and from where, when it begins before the word. */
  insert?: { text: string; from?: number };
  /** The module that has it, and the edits that import it from there. */
  imports?: { module: string; edits: (Span & { insert: string })[] };
};

/** Each suggestion replaces the text from `from` to the cursor. */
export type Suggestions = { from: number; suggestions: Suggestion[] };

/** `docs` is Markdown. */
export type Explanation = { signature: string; docs: string };

/** `parameter` is the part of the signature that the cursor's argument is for. */
export type CallHelp = Explanation & { parameter?: Span };

const program = z.object({ path: z.string(), unsaved: z.record(z.string(), z.string()) });
export type EditedProgram = z.infer<typeof program>;

/** `offset` counts in the text that `unsaved` has for `file`, or else in the saved one. */
const cursor = program.extend({ file: z.string(), offset: z.number().int().min(0) });

/** What TypeScript knows about a program in the editor. `unsaved` stands in for the files of the same paths. */
export const language = {
  problems: returns<TypeProblem[]>().input(program),
  suggest: returns<Suggestions | null>().input(cursor),
  /** About one of the suggestions at that cursor. */
  explain: returns<Explanation | null>().input(cursor.extend({ name: z.string(), module: z.string().optional() })),
  hover: returns<(Explanation & Span) | null>().input(cursor),
  /** About the call whose arguments the cursor is among. */
  callHelp: returns<CallHelp | null>().input(cursor),
};
