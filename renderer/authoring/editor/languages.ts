import { json } from '@codemirror/lang-json';
import { markdown } from '@codemirror/lang-markdown';
import { python } from '@codemirror/lang-python';
import { yaml } from '@codemirror/lang-yaml';
import { indentUnit } from '@codemirror/language';
import { EditorState, type Extension, RangeSetBuilder } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from '@codemirror/view';
import { oafColors, tomlLanguage } from '../../ui/highlight';

/** Strings may span lines, so the text is read from its start. */
function scannedColors({ state, viewport }: EditorView): DecorationSet {
  const marks = new RangeSetBuilder<Decoration>();
  for (const { from, to, className } of oafColors(state.sliceDoc(0, viewport.to))) {
    if (to >= viewport.from) marks.add(from, to, Decoration.mark({ class: className }));
  }
  return marks.finish();
}

const oaf = (): Extension => [
  ViewPlugin.define(
    (view) => ({
      colors: scannedColors(view),
      update({ docChanged, viewportChanged }) {
        if (docChanged || viewportChanged) this.colors = scannedColors(view);
      },
    }),
    { decorations: ({ colors }) => colors },
  ),
  EditorState.languageData.of(() => [{ commentTokens: { line: '//' } }]),
];

const BY_EXTENSION = new Map<string, () => Extension>([
  ['py', () => [python(), indentUnit.of('    ')]],
  ['toml', () => tomlLanguage],
  ['md', () => [markdown(), EditorView.lineWrapping]],
  ['yaml', yaml],
  ['yml', yaml],
  ['json', json],
  ['oaf', oaf],
]);

export const languageOf = (file: string): Extension =>
  BY_EXTENSION.get(file.toLowerCase().replace(/.*\./, ''))?.() ?? [];
