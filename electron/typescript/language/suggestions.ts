import ts from 'typescript';
import type { Explanation, Suggestion, Suggestions } from '#shared/contract/language';
import { LIBRARIES } from './declarations';
import { explanationOf, spanOf } from './explanations';
import { type Cursor, type Project, ROOT } from './project';

const PREFERENCES: ts.UserPreferences = {
  includeCompletionsForModuleExports: true,
  includeCompletionsWithInsertText: true,
  // Without this, an entry names the file that exports it, and not what to import.
  allowIncompleteCompletions: true,
  importModuleSpecifierEnding: 'minimal',
};

const STYLE: ts.FormatCodeSettings = { ...ts.getDefaultFormatCodeSettings('\n'), indentSize: 2, tabSize: 2 };

const WORD_END = /[\p{ID_Continue}$#]*$/u;

export function suggest(project: Project, cursor: Cursor): Suggestions | null {
  const entries = entriesAt(project, cursor);
  if (entries.length === 0) return null;
  const before = project.textOf(cursor.file).slice(0, cursor.offset);
  const line = before.slice(before.lastIndexOf('\n') + 1);
  // Within a string, each entry replaces the whole of it.
  const quoted = entries.find(({ kind }) => kind === ts.ScriptElementKind.string)?.replacementSpan;
  const from = quoted?.start ?? cursor.offset - (WORD_END.exec(line)?.[0].length ?? 0);

  function suggestionOf(entry: ts.CompletionEntry): Suggestion {
    const { name, kind, sortText, insertText, replacementSpan, hasAction, source } = entry;
    const suggestion: Suggestion = { name, kind, rank: Number.parseInt(sortText.replace('z', '9'), 10) };
    if (insertText) suggestion.insert = { text: insertText, from: replacementSpan?.start };
    if (hasAction && source) {
      const details = detailsOf(project, cursor, entry);
      // What a list of exports names is only an alias to TypeScript, so its first word has to tell.
      if (kind === ts.ScriptElementKind.alias) {
        suggestion.kind = details?.displayParts.find((part) => part.kind === 'keyword')?.text ?? kind;
      }
      const changes = details?.codeActions?.[0]?.changes[0]?.textChanges ?? [];
      const edits = changes.map(({ span, newText }) => ({ ...spanOf(span), insert: newText }));
      suggestion.imports = { module: source, edits };
    }
    return suggestion;
  }
  return { from, suggestions: entries.map(suggestionOf) };
}

export function explain(project: Project, about: Cursor & { name: string; module?: string }): Explanation | null {
  const entry = entriesAt(project, about).find(
    ({ name, source }) => name === about.name && (!about.module || source === about.module),
  );
  const details = entry && entry.kind !== ts.ScriptElementKind.keyword && detailsOf(project, about, entry);
  return details && details.kind !== ts.ScriptElementKind.string ? explanationOf(details) : null;
}

function entriesAt({ service, nameOf }: Project, { file, offset }: Cursor): ts.CompletionEntry[] {
  const { entries = [] } = service.getCompletionsAtPosition(nameOf(file), offset, PREFERENCES, STYLE) ?? {};
  return entries.filter(({ kind, data }) => {
    // These are the file's other words, offered where nothing is known.
    if (kind === ts.ScriptElementKind.warning) return false;
    return !data?.moduleSpecifier || mayImport(file, data);
  });
}

function mayImport(file: string, { moduleSpecifier = '', fileName = '' }: ts.CompletionEntryData): boolean {
  if (moduleSpecifier === 'repertoire/test') return file.endsWith('.test.ts');
  return LIBRARIES.has(moduleSpecifier) || fileName.startsWith(ROOT);
}

function detailsOf(
  { service, nameOf }: Project,
  { file, offset }: Cursor,
  { name, source, data }: ts.CompletionEntry,
): ts.CompletionEntryDetails | undefined {
  return service.getCompletionEntryDetails(nameOf(file), offset, name, STYLE, source, PREFERENCES, data);
}
