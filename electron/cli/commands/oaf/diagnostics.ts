import { styleText } from 'node:util';
import type { Diagnostic } from '#shared/formats/format';
import type { Analysis } from '#shared/formats/oaf/analyze';
import { normalizeLines } from '#shared/formats/oaf/syntax/lexer';
import { revealed } from '#shared/text';
import { EXIT, type Session } from '../../session';

/** How much of a long line is shown on each side of the caret. */
const CONTEXT = 100;
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu;

/** Each diagnostic with its source line and a caret. Colour is for a terminal only. */
export function renderDiagnostics({ text, diagnostics }: Analysis, stream: NodeJS.WriteStream): string[] {
  const lines = diagnostics.length > 0 ? normalizeLines(text).split('\n') : [];
  const coloured = stream.isTTY && stream.hasColors();
  return diagnostics.flatMap((diagnostic) => {
    const { severity, file, line, column, message } = diagnostic;
    const tag = `[${severity.toUpperCase()}]`;
    const shownTag = coloured ? styleText(severity === 'error' ? 'red' : 'yellow', tag) : tag;
    return [`${shownTag} ${file}:${line}:${column} — ${revealed(message)}`, ...excerpt(lines[line - 1], diagnostic)];
  });
}

function excerpt(source: string | undefined, { line, column }: Diagnostic): string[] {
  if (!source) return [];
  const from = Math.max(0, column - 1 - CONTEXT);
  const lead = revealed(source.slice(from, column - 1));
  const padding = lead.replace(/\p{M}/gu, '').replace(WIDE, '  ').replace(/[^\t]/gu, ' ');
  const shown = revealed(source.slice(from, column - 1 + CONTEXT));
  return [`  ${line} | ${shown}`, `  ${' '.repeat(String(line).length)} | ${padding}^`];
}

/** Ends a command whose file has errors. */
export function refuse(session: Session, analysis: Analysis): void {
  const text = renderDiagnostics(analysis, process.stderr).join('\n');
  session.reply({ json: { ok: false, diagnostics: analysis.diagnostics }, text, exit: EXIT.failure });
}
