import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked, type Token, type Tokens } from 'marked';
import { ROOT } from '../environment';

/** A fenced block. CONTRIBUTING.md explains what may follow its language. */
export interface Block {
  language: string;
  text: string;
  file?: string;
  needs?: string;
}

export type Page = ReturnType<typeof readPage>;

export function readPage(path: string) {
  const markdown = readFileSync(join(ROOT, path), 'utf8');
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  const all = <T>(...types: string[]) => tokens.filter(({ type }) => types.includes(type)) as T[];
  return {
    path,
    markdown,
    blocks: all<Tokens.Code>('code').map(toBlock),
    spans: all<Tokens.Codespan>('codespan').map(({ text }) => text),
    links: all<Tokens.Link>('link', 'image').map(({ href }) => href),
    anchors: anchorsOf(all<Tokens.Heading>('heading')),
    rows: all<Tokens.Table>('table').flatMap(({ rows }) => rows.map((cells) => cells.map(({ text }) => text))),
  };
}

function toBlock({ lang: info = '', text }: Tokens.Code): Block {
  const attributes = [...info.matchAll(/(\w+)="([^"]*)"/g)].map(([, name, value]) => [name, value]);
  return { ...Object.fromEntries(attributes), language: info.split(' ')[0], text };
}

/** As GitHub names them. */
function anchorsOf(headings: Tokens.Heading[]) {
  const slugs = headings.map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((each) => each === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

const manual = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.md'))
  .map((path) => join('docs', path));

export const PAGES = ['README.md', 'CONTRIBUTING.md', ...manual].map(readPage);

export interface ShownCommand {
  line: string;
  exit: number;
  /** What a `console` block says that it prints. */
  output?: string;
}

/** A line with its continuations, or with its here-document. */
const COMMAND = /^[^#\n].*<<EOF\n[\s\S]*?^EOF$|^[^#\n](?:.*\\\n)*.*/gm;

export function commandsOf({ language, text }: Block): ShownCommand[] {
  const shown = (line: string, output?: string) => ({
    line,
    output,
    exit: Number(/# .*exits with (\d)/.exec(line)?.[1] ?? 0),
  });
  if (language === 'sh') return (text.match(COMMAND) ?? []).map((line) => shown(line));
  if (language !== 'console') return [];
  return text
    .split(/^\$ /m)
    .slice(1)
    .map((part) => part.split('\n'))
    .map(([line, ...printed]) => shown(line, printed.join('\n').trimEnd()));
}

/** These build, test or install the clone itself, so a test cannot run them. */
export const worksOnTheClone = ({ line }: ShownCommand) => /^([^#]* )?(npm|npx|node|\.ci\/run)( |$)/.test(line);
