import { javascript, typescriptLanguage } from '@codemirror/lang-javascript';
import { json } from '@codemirror/lang-json';
import { markdown } from '@codemirror/lang-markdown';
import { python } from '@codemirror/lang-python';
import { yaml } from '@codemirror/lang-yaml';
import { indentUnit } from '@codemirror/language';
import { EditorState, type Extension, RangeSetBuilder } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from '@codemirror/view';
import type { Highlighting } from '#shared/formats/highlighting';
import { highlightingOf } from '../../formats';
import { tomlLanguage } from '../../ui/highlight';
import { assistance } from './assistance';
import type { FileAddress } from './edits';

/** Strings may span lines, so the text is read from its start. */
function scannedColors({ colors }: Highlighting, { state, viewport }: EditorView): DecorationSet {
  const marks = new RangeSetBuilder<Decoration>();
  for (const { from, to, className } of colors(state.sliceDoc(0, viewport.to))) {
    if (to >= viewport.from) marks.add(from, to, Decoration.mark({ class: className }));
  }
  return marks.finish();
}

const scanned = (highlighting: Highlighting): Extension => [
  ViewPlugin.define(
    (view) => ({
      colors: scannedColors(highlighting, view),
      update({ docChanged, viewportChanged }) {
        if (docChanged || viewportChanged) this.colors = scannedColors(highlighting, view);
      },
    }),
    { decorations: ({ colors }) => colors },
  ),
  EditorState.languageData.of(() => [{ commentTokens: { line: highlighting.lineComment } }]),
];

const BY_EXTENSION = new Map<string, () => Extension>([
  ['py', () => [python(), indentUnit.of('    ')]],
  ['js', javascript],
  ['mjs', javascript],
  ['cjs', javascript],
  ['toml', () => tomlLanguage],
  ['md', () => [markdown(), EditorView.lineWrapping]],
  ['yaml', yaml],
  ['yml', yaml],
  ['json', json],
]);

export const isTypeScript = (file: string): boolean => /\.[cm]?ts$/.test(file);

export function languageOf({ path, file }: FileAddress): Extension {
  if (isTypeScript(file)) return [typescriptLanguage, assistance({ path, file })];
  const extension = file.toLowerCase().replace(/.*\./, '');
  const own = highlightingOf(extension);
  return own ? scanned(own) : (BY_EXTENSION.get(extension)?.() ?? []);
}
