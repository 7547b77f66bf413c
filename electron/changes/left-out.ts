// The folders that are not copied, and a cheap sign that something in one has changed.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { LIMITS } from '#shared/limits';
import { routeIn, statsAt } from './state';

/** Left out with or without Git. */
const ALWAYS = new Set(['.git', 'node_modules', '.venv', '__pycache__']);
const MARKED_ENTRIES = 200;
const PARSED_FILES = 100;

/** The .gitignore files that bear on a folder, the nearest last. */
export type Rules = { folder: string; patterns: Ignore }[];

/** By their text. Each remembers its verdicts, so a later walk pays little for them. */
const parsed = new Map<string, Ignore>();

export function withRulesOf(folder: string, inherited: Rules): Rules {
  const path = join(folder, '.gitignore');
  let text: string;
  try {
    const stats = statsAt(path);
    if (!stats?.isFile() || stats.size > LIMITS.definitionBytes) return inherited;
    text = readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  } catch {
    return inherited;
  }
  if (parsed.size > PARSED_FILES) parsed.clear();
  const patterns = parsed.get(text) ?? ignore({ allowRelativePaths: true, ignorecase: false }).add(text);
  parsed.set(text, patterns);
  return [...inherited, { folder, patterns }];
}

/** Only folders are asked about: a single ignored file, such as .env, is what people most want back. */
export function isLeftOut(folder: string, rules: Rules): boolean {
  if (ALWAYS.has(basename(folder))) return true;
  const verdicts = rules.map((rule) => rule.patterns.test(`${routeIn(rule.folder, folder)}/`));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/** It sums up the entries nearest the top, so a change deep in a large tree may not show. */
export function markOf(folder: string): string {
  // Git writes its index even when it is only asked for the status.
  const noise = basename(folder) === '.git' ? join(folder, 'index') : undefined;
  const folders = [folder];
  let [names, looked, times] = [0, 0, 0];
  try {
    for (const each of folders) {
      if (looked === MARKED_ENTRIES) break;
      const all = readdirSync(each);
      names += all.length;
      for (const name of all.slice(0, MARKED_ENTRIES - looked)) {
        const path = join(each, name);
        const stats = path === noise ? undefined : statsAt(path);
        looked++;
        if (stats?.isDirectory()) folders.push(path);
        times += stats ? (stats.ctimeMs % 2 ** 32) + stats.size : 0;
      }
    }
  } catch {
    // What may not be read adds nothing.
  }
  return `${names}:${times}`;
}
