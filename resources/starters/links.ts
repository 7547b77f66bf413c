// Reads the links and headings of a Markdown page, for link_check.

export interface Link {
  line: number;
  address: string;
}

export interface Target {
  /** The parts of its path in the working folder. */
  names: string[];
  anchor: string;
}

const FENCED_CODE = /^[ \t>]*(([`~])\2{2,})[^`\n]*$[\s\S]*?(?:^[ \t>]*\1\2*[ \t]*$|(?![\s\S]))/gm;
const INLINE_CODE = /(?<![`\\])(`+)(?!`)(?:.|\n(?!\s*\n))+?(?<!`)\1(?!`)/g;
const COMMENT = /<!--.*?-->/gs;

const LINKS = [
  // [text](address "title")
  /(?<!\\)\]\(\s*(?:<([^>\n]*)>|((?:[^\s()\\]|\\.|\([^\s()]*\))+))(?:\s+["'(].*?["')])?\s*\)/g,
  // [name]: address "title"
  /^ {0,3}\[(?!\^)[^\]\n]+\]:[ \t]*(?:<([^>\n]*)>|(\S+))(?:[ \t]+["'(].*)?[ \t]*$/gm,
  // <a href="address">
  /<\w+\s(?:[^<>]*?\s)?(?:href|src)=(?:"([^"]*)"|'([^']*)')/g,
];
const HEADING = /^[ \t>]*#{1,6}[ \t]+(.*?)(?:[ \t]+#+)?[ \t]*$|^(\S.*)\n(?:=+|-+)[ \t]*$/gm;
const HTML_ANCHOR = /<\w+\s(?:[^<>]*?\s)?(?:id|name)=["']([^"']+)/g;

/** Keeps the line breaks, so that what follows stays on its line. */
const blank = (text: string): string => text.replace(/.+/g, ' ');

const withoutFences = (page: string): string => page.replaceAll('\r\n', '\n').replace(FENCED_CODE, blank);

export function linksIn(page: string): Link[] {
  const prose = withoutFences(page).replace(INLINE_CODE, blank).replace(COMMENT, blank);
  const matches = LINKS.flatMap((pattern) => [...prose.matchAll(pattern)]).sort((a, b) => a.index - b.index);
  let line = 1;
  return matches.map(({ index, 1: first, 2: second }, place) => {
    line += prose.slice(matches[place - 1]?.index, index).split('\n').length - 1;
    return { line, address: (first ?? second ?? '').replace(/\\([()_*[\]])/g, '$1') };
  });
}

/** A heading that is repeated gets a number, as in `#example-1`. */
export function anchorsIn(page: string): Set<string> {
  const prose = withoutFences(page).replace(COMMENT, blank);
  const anchors = new Set<string>();
  for (const [, marked, underlined] of prose.matchAll(HEADING)) {
    const slug = slugOf(marked ?? underlined ?? '');
    let anchor = slug;
    for (let number = 1; anchors.has(anchor); number++) anchor = `${slug}-${number}`;
    anchors.add(anchor);
  }
  for (const [, id = ''] of prose.matchAll(HTML_ANCHOR)) anchors.add(id.toLowerCase());
  return anchors;
}

function slugOf(heading: string): string {
  // Code stays as it is. Tags, entities, the addresses of links and the underscores of emphasis go.
  const text = heading.trim().replace(/`([^`]*)`|<[^>]*>|&\w+;|!\[.*?\]\(.*?\)|\]\(.*?\)|\b_+(\S.*?)_+\b/g, '$1$2');
  return text
    .toLowerCase()
    .normalize()
    .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');
}

/** Where a link on a page leads, unless that is to the web or out of the working folder. */
export function resolve(address: string, page: string): Target | undefined {
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(address)) return undefined;
  const [, path = '', anchor = ''] = /^([^?#]*)[^#]*#?(.*)/.exec(address) ?? [];
  const names = path.startsWith('/') ? [] : page.normalize().split('/');
  if (path !== '') names.pop();
  for (const name of decoded(path).split('/')) {
    if (name === '..' && names.pop() === undefined) return undefined;
    if (!['', '.', '..'].includes(name)) names.push(name);
  }
  return { names, anchor: decoded(anchor).toLowerCase() };
}

/** Unlike `decodeURIComponent`, it takes a stray `%` for itself, as a browser does. */
const decoded = (text: string): string =>
  (new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get('text') ?? '').normalize();
