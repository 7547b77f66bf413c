// A cases file: a YAML or JSON list, or JSON Lines.
import { extname } from 'node:path';
import { EVAL_LIMITS } from '#shared/contract/evals';
import { Failure } from '#shared/failure';
import {
  diagnose,
  error,
  type Fault,
  type Parsed,
  type Path,
  type Problem,
  readDocument,
  repeats,
} from '#shared/formats/declarative/problems';
import { type Dialect, parseYaml } from '#shared/formats/declarative/yaml';
import { parseJsonFile } from '#shared/formats/process/json';
import { asText, isJsonObject, type Json } from '#shared/json';
import { isNumeric } from '#shared/numbers';
import type { GivenCase } from './case';
import { CHECK_KEYS, checksUnder, isProblem, unknownKey } from './checks';

const OWN_KEYS = ['name', 'id', 'description', 'input', 'inputs'];
const MOST_TOLD = 10;

type Read = Pick<GivenCase, 'name' | 'input' | 'checks'> & { path: Path; problems: Problem[] };

/** Throws `invalid_cases`, with the line of each mistake. */
export function readCases(file: string, bytes: Uint8Array): GivenCase[] {
  const document = readDocument(file, bytes, (text) => parserFor(file, text)(text), EVAL_LIMITS.casesFileBytes);
  const { cases, problems } = document.value === undefined ? { cases: [], problems: [] } : casesIn(document.value);
  // Warnings count too: each is about a value that would not be read as it is written.
  const mistakes = diagnose(document, problems).map(
    ({ line, column, message }) => `${file}:${line}:${column}: ${message}`,
  );
  if (mistakes.length > MOST_TOLD) mistakes.splice(MOST_TOLD, Infinity, 'There are more mistakes after these.');
  if (mistakes.length > 0) throw new Failure('invalid_cases', mistakes.join('\n'));
  return cases.map(({ name, input, checks, path }) => {
    return { name, input, checks, place: `${file}:${document.locate(error(path, '', '')).line}` };
  });
}

function parserFor(file: string, text: string): (text: string) => Parsed {
  const extension = extname(file).toLowerCase();
  if (['.csv', '.tsv'].includes(extension))
    throw new Failure('invalid_cases', `${file} is a table. Cases are a list in YAML or JSON, or JSON Lines.`);
  if (text.trim() === '') return () => ({ value: [], faults: [] });
  // JSON and JSON Lines are often saved under each other's extension.
  const isLines = ['.jsonl', '.ndjson'].includes(extension);
  if (isLines ? !/^\s*\[/.test(text) : /^\s*\{.*\}\s*[\r\n]\{/.test(text)) return parseLines;
  return isLines || extension === '.json' ? parseJsonFile : (yaml) => parseYaml(yaml, keepText);
}

/** `contains: 1.50` looks for just those characters, and `name: 007` is not 7. */
const keepText: Dialect = ({ value, written }, path) => {
  const keys = path.filter((key) => typeof key === 'string' && key !== 'cases').join('.');
  const isText = /^(name|id|((checks?|assert|expect|expected)\.)?contains)$/.test(keys);
  return isText && value !== null ? { value: written } : undefined;
};

function parseLines(text: string): Parsed {
  const lines = [...text.matchAll(/[^\r\n]+/g)]
    .filter(([line]) => line.trim() !== '')
    .map(({ 0: line, index: start }) => ({ start, ...parseJsonFile(line) }));
  return {
    value: lines.map(({ value = null }) => value),
    faults: lines.flatMap(({ start, faults }) =>
      faults.map((fault): Fault => ({ ...fault, offset: start + fault.offset })),
    ),
    offsetOf({ path: [index, ...path], ...problem }) {
      const line = lines[Number(index)];
      return line ? line.start + (line.offsetOf?.({ ...problem, path }) ?? 0) : 0;
    },
  };
}

function casesIn(document: Json): { cases: Read[]; problems: Problem[] } {
  const isWrapped = isJsonObject(document) && 'cases' in document;
  const [list, base] = isWrapped ? [document.cases, ['cases']] : [document, []];
  const refuse = (message: string): ReturnType<typeof casesIn> => ({
    cases: [],
    problems: [error(base, 'invalid-value', message)],
  });
  if (list === null || (Array.isArray(list) && list.length === 0))
    return refuse('There is no case here. Add one, such as {"input": {}}.');
  if (!Array.isArray(list)) return refuse('This must be a list of cases, each with an input.');
  if (list.length > EVAL_LIMITS.cases)
    return refuse(`There are more cases than the limit of ${EVAL_LIMITS.cases.toLocaleString('en')}. Split the file.`);

  const cases = list.map((item, index) => readCase(item, [...base, index], String(index + 1)));
  const beside = isWrapped ? Object.keys(document).filter((key) => key !== 'cases') : [];
  const problems = [
    ...beside.map((key) => unknownKey([key], [], 'Remove it.')),
    ...cases.flatMap((each) => each.problems),
    ...repeats(cases, ({ name }) => name).map(([, { name, path }]) =>
      error([...path, 'name'], 'repeated-name', `An earlier case is called "${name}" too. Rename one.`),
    ),
  ];
  return { cases, problems };
}

function readCase(item: Json, path: Path, number: string): Read {
  const unnamed = `case ${number}`;
  if (!isJsonObject(item)) {
    const problems = [error(path, 'invalid-value', 'A case is an object with an input.')];
    return { name: unnamed, input: null, checks: [], path, problems };
  }
  const found = Object.entries(item).flatMap(([key, value]) => {
    if (OWN_KEYS.includes(key)) return [];
    if (CHECK_KEYS.includes(key)) return checksUnder(key, value, [...path, key]);
    const remedy = `Put the program's own fields under "input". Beside it go name, exact, contains, schema and judge.`;
    return unknownKey([...path, key], [...OWN_KEYS, ...CHECK_KEYS], remedy);
  });
  const problems = found.filter(isProblem);
  const { id = null, name = id, inputs, input = inputs } = item;
  if (name !== null && typeof name !== 'string' && !isNumeric(name))
    problems.push(error([...path, 'name'], 'invalid-value', 'A name must be text.'));
  if ('input' in item && 'inputs' in item)
    problems.push({ ...error([...path, 'inputs'], 'repeated-key', 'This case has an input already.'), atKey: true });
  if (input === undefined && problems.length === 0)
    problems.push(error(path, 'missing-key', 'This case has no input. For an empty one, write "input": {}.'));
  const checks = found.flatMap((each) => (isProblem(each) ? [] : each));
  return { name: asText(name ?? '').trim() || unnamed, input: input ?? null, checks, path, problems };
}
