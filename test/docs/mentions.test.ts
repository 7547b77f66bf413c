import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../environment';
import { COMMANDS, callsIn, flagsOf, nameOf, PROGRAM, unknownWords, wordsOf } from './command-tree';
import { PAGES } from './pages';
import { REFERENCE, rowOf } from './reference';

const MANUAL = PAGES.map(({ markdown }) => markdown).join('\n');
const FLAGS = new Set([PROGRAM, ...COMMANDS].flatMap(flagsOf));
const matches = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([, found]) => found))];

/** What `find` gives for each page, with the page's path. */
const across = (find) => PAGES.flatMap((page) => find(page).map((found) => `${page.path}: ${found}`));

const targetOf = (page, link) => {
  const [file, anchor] = decodeURI(link).split('#');
  return { path: file ? join(dirname(page.path), file) : page.path, anchor };
};

const filesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path));

test('every relative link, anchor and image resolves', () => {
  function resolves({ path, anchor }) {
    if (anchor === undefined) return existsSync(join(ROOT, path));
    return PAGES.some((page) => page.path === path && page.anchors.includes(anchor));
  }
  const isRelative = (link) => !/^[a-z]+:/.test(link);
  expect(across((page) => page.links.filter((link) => isRelative(link) && !resolves(targetOf(page, link))))).toEqual(
    [],
  );
});

test('every page and image is linked to from another', () => {
  const linked = PAGES.flatMap((page) =>
    page.links.map((link) => targetOf(page, link).path).filter((path) => path !== page.path),
  );
  expect(filesIn('docs').filter((path) => /\.\w+$/.test(path) && !linked.includes(path))).toEqual([]);
});

test('the commands and flags that sentences and tables name exist', () => {
  const groups = PROGRAM.commands.filter(({ commands }) => commands.length > 0).map(nameOf);
  const mentionsIn = (span) => (groups.some((group) => span.startsWith(`${group} `)) ? [wordsOf(span)] : callsIn(span));
  expect(across(({ spans }) => spans.flatMap(mentionsIn).flatMap(unknownWords))).toEqual([]);

  const ofOtherTools = ['--install-links', '--inspect', '--chat-template-file'];
  const flags = ({ spans }) => spans.flatMap((span) => /^--[a-z-]+[a-z](?= |$)/.exec(span) ?? []);
  expect(across((page) => flags(page).filter((flag) => !FLAGS.has(flag) && !ofOtherTools.includes(flag)))).toEqual([]);
});

test('the scripts and source files that pages name exist', () => {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect(matches(MANUAL, /npm run ([\w:]+)/g).filter((name) => !(name in scripts))).toEqual([]);
  const paths = matches(MANUAL, /[` ]((?:scripts|test|e2e|bench|electron|shared|renderer|resources)\/[\w./-]+\w)/g);
  expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test('docs/cli.md has every command, with a link to its page', () => {
  expect(COMMANDS.map(nameOf).filter((name) => !rowOf(name)?.does.includes('.md'))).toEqual([]);
});

test('every flag is on some page', () => {
  const shown = matches(MANUAL, /(--[a-z-]+)/g);
  expect([...FLAGS].filter((flag) => flag.startsWith('--') && !shown.includes(flag))).toEqual([]);
});

test('docs/cli.md has the variables that the product reads, and no others', () => {
  const source = ['electron', 'shared']
    .flatMap(filesIn)
    .filter((path) => /(?<!\.test)\.ts$/.test(path))
    .map((path) => readFileSync(join(ROOT, path), 'utf8'));
  const variable = /\b((?:REPERTOIRE|OAF)_[A-Z_]+|[A-Z_]+_(?:API_KEY|BASE_URL))\b/g;
  expect(matches(REFERENCE.markdown, variable).sort()).toEqual(matches(source.join('\n'), variable).sort());
});
