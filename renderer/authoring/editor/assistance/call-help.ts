import { syntaxTree } from '@codemirror/language';
import { type EditorState, type Extension, StateEffect, StateField } from '@codemirror/state';
import { EditorView, keymap, showTooltip, type Tooltip } from '@codemirror/view';
import { client } from '../../../api/client';
import type { FileAddress } from '../edits';
import { cursorIn, orNothing } from './cursor';
import { explanationView } from './ExplanationView';

const show = StateEffect.define<Tooltip | null>();

/** It stays while the cursor is directly among the arguments of the same call. */
const shown = StateField.define<Tooltip | null>({
  create: () => null,
  update(before, { effects, changes, state }) {
    const asked = effects.find((effect) => effect.is(show));
    if (asked) return asked.value;
    const pos = before && changes.mapPos(before.pos);
    return before && pos === argumentsStart(state) ? { ...before, pos } : null;
  },
  provide: (field) => showTooltip.from(field),
});

function argumentsStart(state: EditorState): number | undefined {
  const { head } = state.selection.main;
  for (let node = syntaxTree(state).resolveInner(head); node.parent; node = node.parent) {
    if (node.name === 'ArgList') return node.from;
    if (node.name === 'Block') break;
  }
  return undefined;
}

/** Shows a function's parameters when a bracket or a comma is typed in a call of it. */
export function callHelp(address: FileAddress): Extension {
  let latest = 0;

  async function ask(view: EditorView): Promise<void> {
    const turn = ++latest;
    const pos = argumentsStart(view.state);
    if (pos === undefined) return;
    const help = await orNothing(
      client.language.callHelp(cursorIn(address, view.state, view.state.selection.main.head)),
    );
    if (turn !== latest || pos !== argumentsStart(view.state)) return;
    view.dispatch({ effects: show.of(help && { pos, above: true, create: () => explanationView(help) }) });
  }

  function hide(view: EditorView): boolean {
    latest++;
    if (view.state.field(shown)) view.dispatch({ effects: show.of(null) });
    // Escape has other work too.
    return false;
  }

  return [
    shown,
    keymap.of([{ key: 'Escape', run: hide }]),
    EditorView.focusChangeEffect.of((_, focusing) => (focusing ? null : show.of(null))),
    EditorView.updateListener.of(({ view, state, transactions, selectionSet }) => {
      const { head } = state.selection.main;
      const isTyped = transactions.some((step) => step.isUserEvent('input.type'));
      const isMoved = selectionSet && !isTyped && state.field(shown);
      if (isMoved || (isTyped && /[(,]/.test(state.sliceDoc(head - 1, head)))) void ask(view);
    }),
  ];
}
