import { acceptCompletion } from '@codemirror/autocomplete';
import { indentWithTab } from '@codemirror/commands';
import { syntaxHighlighting } from '@codemirror/language';
import { lintGutter, type Diagnostic as Mark, setDiagnostics } from '@codemirror/lint';
import { EditorState, Transaction } from '@codemirror/state';
import { EditorView, keymap, tooltips } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import type { Diagnostic } from '#shared/formats/format';
import type { FileAddress } from './edits';
import { languageOf } from './languages';
import { theme } from './theme';
import type { Problem } from './validation';

export type Position = Pick<Diagnostic, 'line' | 'column'>;

type CodeEditorProps = FileAddress & {
  text: string;
  diagnostics: Problem[];
  /** The cursor goes here each time this is a new object. */
  reveal?: Position;
  /** Holds each file's cursor and undo history while another is shown. */
  states: Map<string, EditorState>;
  onChange(text: string): void;
};

export function CodeEditor({ path, file, text, diagnostics, reveal, states, onChange }: CodeEditorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const firstState = useEffectEvent(() => states.get(file) ?? createState({ path, file }, text));
  const report = useEffectEvent(onChange);

  useLayoutEffect(() => {
    const made = new EditorView({
      parent: parent.current ?? undefined,
      state: firstState(),
      dispatchTransactions(transactions) {
        made.update(transactions);
        const isTyped = transactions.some((step) => step.docChanged && !step.annotation(Transaction.remote));
        if (isTyped) report(made.state.doc.toString());
      },
    });
    setView(made);
    return () => {
      states.set(file, made.state);
      made.destroy();
    };
  }, [file, states]);

  useLayoutEffect(() => {
    if (!view || view.state.doc.toString() === text) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: text },
      selection: { anchor: Math.min(view.state.selection.main.head, text.length) },
      annotations: Transaction.remote.of(true),
    });
  }, [view, text]);

  useEffect(() => {
    if (!view) return;
    const marks = diagnostics.filter((found) => found.file === file).map((found) => markOf(view.state, found));
    view.dispatch(setDiagnostics(view.state, marks));
  }, [view, file, diagnostics]);

  useEffect(() => {
    if (!view || !reveal) return;
    const anchor = offsetOf(view.state, reveal);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
    view.focus();
  }, [view, reveal]);

  return <div ref={parent} className="isolate min-h-0 flex-1" />;
}

function createState(address: FileAddress, doc: string): EditorState {
  return EditorState.create({
    doc,
    extensions: [
      lintGutter(),
      // The window tries the program on this key, so it must not also insert a line.
      keymap.of([{ key: 'Mod-Enter', run: () => true }]),
      basicSetup,
      keymap.of([{ key: 'Tab', run: acceptCompletion }, indentWithTab]),
      syntaxHighlighting(classHighlighter),
      languageOf(address),
      theme,
      tooltips({ tooltipSpace: withinWindow }),
      EditorView.contentAttributes.of({
        'aria-label': address.file,
        'aria-description': 'Tab indents. Press Escape, then Tab, to leave the editor.',
        tabindex: '0',
      }),
    ],
  });
}

/** Keeps tooltips clear of the window's edges. */
const withinWindow = () => ({ left: 16, top: 16, right: innerWidth - 16, bottom: innerHeight - 16 });

/** The text may have shrunk since it was validated. */
function offsetOf({ doc }: EditorState, { line, column }: Position): number {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return Math.min(from + Math.max(column - 1, 0), to);
}

function markOf(state: EditorState, diagnostic: Problem): Mark {
  const { severity, message, code, length } = diagnostic;
  const from = offsetOf(state, diagnostic);
  const to = length ? Math.min(from + length, state.doc.length) : endOfToken(state, from);
  return { from, to, severity, message, source: code };
}

function endOfToken(state: EditorState, from: number): number {
  const quoted = /^(['"]).*?\1/.exec(state.sliceDoc(from, state.doc.lineAt(from).to));
  return quoted ? from + quoted[0].length : (state.wordAt(from)?.to ?? from);
}
