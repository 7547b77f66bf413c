import {
  type Completion,
  type CompletionContext,
  type CompletionSource,
  insertCompletionText,
  pickedCompletion,
} from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import type { Suggestion } from '#shared/contract/language';
import { client } from '../../../api/client';
import type { FileAddress } from '../edits';
import { type Cursor, cursorIn, orNothing } from './cursor';
import { explanationView } from './ExplanationView';

/** CodeMirror's icons, by TypeScript's kinds. */
const ICONS: Record<string, string> = {
  class: 'class',
  const: 'constant',
  enum: 'enum',
  function: 'function',
  getter: 'property',
  interface: 'interface',
  keyword: 'keyword',
  'local function': 'function',
  method: 'method',
  module: 'namespace',
  property: 'property',
  string: 'text',
  type: 'type',
};

const WORD = /^[\p{ID_Continue}$]*$/u;

export function completionSource(address: FileAddress): CompletionSource {
  return async (context) => {
    if (!context.explicit && !invitesCompletion(context)) return null;
    const cursor = cursorIn(address, context.state, context.pos);
    const overtaken = new AbortController();
    context.addEventListener('abort', () => overtaken.abort());
    const found = await orNothing(client.language.suggest(cursor, { signal: overtaken.signal }));
    if (!found) return null;
    const typed = context.state.sliceDoc(found.from, context.pos);
    return {
      from: found.from,
      options: found.suggestions.map((suggestion) => optionOf(suggestion, cursor)),
      // What could be imported is narrowed to the letters that were typed.
      validFor: (text) => text.startsWith(typed) && WORD.test(text.slice(typed.length)),
    };
  };
}

/** After a letter, a dot or an opening quote, and outside comments. */
function invitesCompletion(context: CompletionContext): boolean {
  const { name, to } = syntaxTree(context.state).resolveInner(context.pos, -1);
  if (name === 'String') return context.pos < to;
  return !/Comment$|^Number$/.test(name) && context.matchBefore(/[\p{ID_Continue}$.]/u) !== null;
}

function optionOf({ name, kind, rank, insert, imports }: Suggestion, cursor: Cursor): Completion {
  const lengthThen = cursor.unsaved[cursor.file]?.length ?? 0;
  return {
    label: name,
    type: ICONS[kind] ?? 'variable',
    detail: imports?.module,
    boost: -rank,
    async info() {
      const explanation = await orNothing(client.language.explain({ ...cursor, name, module: imports?.module }));
      return explanation && explanationView(explanation);
    },
    apply(view, completion, from, to) {
      // Only the word at the cursor has grown since the edits were made.
      const moved = (offset: number): number =>
        offset < cursor.offset ? offset : offset + view.state.doc.length - lengthThen;
      const changes = imports?.edits.map((edit) => ({ ...edit, from: moved(edit.from), to: moved(edit.to) }));
      const word = insertCompletionText(view.state, insert?.text ?? name, insert?.from ?? from, to);
      view.dispatch({ changes }, word, { annotations: pickedCompletion.of(completion) });
    },
  };
}
