// Which paths make two results of one read differ.
import { posix } from 'node:path';
import { asText, canonicalJson, isJsonObject, type Json, type JsonObject } from '#shared/json';

type Entry = [text: string, paths: string[]];

const textIn = (value: Json | undefined, otherwise = ''): string => (typeof value === 'string' ? value : otherwise);

const byLine = (value: Json, pathsOf: (line: string) => string[]): Entry[] =>
  asText(value)
    .split('\n')
    .filter(Boolean)
    .map((line) => [line, pathsOf(line)]);

/** For the tools that look at many files: a result, taken apart into what it says of each. */
const ENTRIES: Record<string, (value: Json, args: JsonObject) => Entry[]> = {
  list(value, { path }) {
    const inFolder = (name: string): string[] => [posix.join(textIn(path, '.'), name)];
    if (!Array.isArray(value)) return byLine(value, inFolder);
    return value.filter(isJsonObject).map((entry) => [canonicalJson(entry), inFolder(textIn(entry.name))]);
  },
  glob: (value) => byLine(value, (line) => [line]),
  grep: (value) => byLine(value, (line) => [line.replace(/:\d+(:.*)?$/s, '')]),
  git_status: (value) => byLine(value, (line) => line.slice(3).replaceAll('"', '').split(' -> ')),
  git_diff: (value) =>
    asText(value)
      .split(/^(?=diff --git )/m)
      .filter(Boolean)
      .map((part) => [part.trimEnd(), /^diff --git a\/(.+) b\/(.+)$/m.exec(part)?.slice(1) ?? [part]]),
};

/** The one file of the working folder that a tool reads, if it is such a tool. */
export function fileReadBy(tool: string, { file_path, path = file_path }: JsonObject): string | undefined {
  return Object.hasOwn(ENTRIES, tool) || tool.startsWith('git_') || typeof path !== 'string' ? undefined : path;
}

/** `now` is absent when the read fails. Gives nothing when the difference lies in no file, as with a new commit. */
export function differingPaths(tool: string, args: JsonObject, was: Json, now: Json | undefined): string[] | undefined {
  const file = fileReadBy(tool, args);
  if (file !== undefined) return [file];
  const entriesOf = ENTRIES[tool];
  if (!entriesOf) return undefined;
  const [before, after] = [new Map(entriesOf(was, args)), new Map(entriesOf(now ?? '', args))];
  return [...before, ...after].flatMap(([text, paths]) => (before.has(text) && after.has(text) ? [] : paths));
}
