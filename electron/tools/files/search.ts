import { basename, isAbsolute } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import { Failure, messageOf } from '#shared/failure';
import { defineTool, pathArgument, positive } from '../builtin';
import { boundedLines } from '../size';
import { lineBatches } from './contents';
import { type Match, withMatcher } from './matcher';
import { filesUnder, routeFrom } from './walk';

const patternArgument = z.string().min(1).max(4096);

function compile(source: string, { literal = false, ignoreCase = false }): RegExp {
  try {
    return new RegExp(literal ? source.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : source, ignoreCase ? 'i' : '');
  } catch (error) {
    throw new Failure('invalid_arguments', `${messageOf(error)}.`);
  }
}

async function select(
  files: string[],
  nameOf: (file: string) => string,
  glob: RegExp,
  match: Match,
): Promise<string[]> {
  const chosen = new Set(await match(glob, files.map(nameOf)));
  return files.filter((_, index) => chosen.has(index));
}

export const glob = defineTool(
  'Find files whose path matches a pattern such as src/**/*.ts. Gives one path a line, or nothing.',
  { pattern: patternArgument, path: pathArgument.default('.') },
  ({ pattern, path }, { workspace, maxBytes }) => ({
    async run(signal) {
      const start = workspace.locate(path, 'metadata');
      const files = await filesUnder(start, { workspace, access: 'metadata', skipIgnored: false, signal });
      const wanted = picomatch.makeRe(isAbsolute(pattern) ? routeFrom(start, pattern) : pattern);
      const found = await withMatcher(signal, (match) =>
        select(files, (file) => routeFrom(start, file), wanted, match),
      );
      const result = boundedLines(maxBytes);
      for (const file of found) result.add(workspace.show(file));
      return { value: result.text() };
    },
  }),
);

const UNSEARCHABLE = ['not_text', 'too_large', 'EACCES', 'ENOENT'];

/** Yields `number:text` for each matching line. A binary or unreadable file has none. */
async function* matchingLines(
  file: string,
  pattern: RegExp,
  match: Match,
  signal: AbortSignal,
): AsyncGenerator<string> {
  let passed = 0;
  try {
    for await (const batch of lineBatches(file, signal)) {
      if (batch.some((line) => line.includes('\0'))) return;
      for (const index of await match(pattern, batch)) yield `${passed + index + 1}:${batch[index]}`;
      passed += batch.length;
    }
  } catch (error) {
    if (!UNSEARCHABLE.includes((error as Failure).code)) throw error;
  }
}

const outputMode = z.enum(['files_with_matches', 'content', 'count']);

async function* report(
  name: string,
  lines: AsyncIterable<string>,
  mode: z.infer<typeof outputMode>,
): AsyncGenerator<string> {
  let count = 0;
  for await (const line of lines) {
    count++;
    if (mode === 'content') yield `${name}:${line}`;
    if (mode === 'files_with_matches') return yield name;
  }
  if (mode === 'count' && count > 0) yield `${name}:${count}`;
}

export const grep = defineTool(
  'Search the lines of text files, skipping what .gitignore names. Gives one result a line, or nothing.',
  {
    pattern: patternArgument.describe('A JavaScript regular expression.'),
    path: pathArgument.default('.'),
    glob: patternArgument.optional().describe('Search only the files that match, such as *.py.'),
    output_mode: outputMode.default('files_with_matches').describe('content gives path:line:text.'),
    case_insensitive: z.boolean().default(false),
    literal: z.boolean().default(false).describe('Take the pattern as plain text.'),
    max_matches: positive.optional().describe('Stop after this many results.'),
  },
  (args, { workspace, maxBytes }) => {
    const pattern = compile(args.pattern, { literal: args.literal, ignoreCase: args.case_insensitive });

    async function search(match: Match, signal: AbortSignal): Promise<string> {
      const start = workspace.locate(args.path, 'read');
      let files = await filesUnder(start, { workspace, access: 'read', skipIgnored: true, signal });
      if (args.glob) {
        const byPath = args.glob.includes('/');
        const nameOf = (file: string): string => (byPath ? routeFrom(start, file) : basename(file));
        files = await select(files, nameOf, picomatch.makeRe(args.glob, { dot: true }), match);
      }
      const result = boundedLines(maxBytes);
      let count = 0;
      for (const file of files) {
        const lines = matchingLines(file, pattern, match, signal);
        for await (const line of report(workspace.show(file), lines, args.output_mode)) {
          result.add(line);
          if (++count === args.max_matches) return result.text();
        }
      }
      return result.text();
    }

    return { run: async (signal) => ({ value: await withMatcher(signal, (match) => search(match, signal)) }) };
  },
);
