// What the timeline calls a step.
import type { Step } from '#shared/contract/runs';
import { isJsonObject, type Json, type JsonObject } from '#shared/json';
import type { Place } from '#shared/run-context';
import { shellWord } from '#shared/shell-word';
import type { CallRequest } from './context';
import type { Ports } from './ports';

const SUBJECTS = ['file_path', 'command', 'code', 'url', 'query', 'pattern', 'path', 'range', 'rev'];
const SUBJECT_CHARS = 80;

/** A file's header in a unified diff, or in a `*** Begin Patch` block. */
const PATCHED_FILE = /^(?:\+\+\+ (?!\/dev\/null)(?:b\/)?|\*\*\* (?:Add|Update|Delete) File: )([^\t\r\n]+)/gm;

/** A connection stands for its origin, which the link to a next page spells out. */
function requestOf({ method, connection, url }: JsonObject): string {
  const address = connection && isText(url) ? url.replace(/^https?:\/\/[^/]+(?=\/)/, '') : url;
  const [verb = '', ...where] = [method ?? 'GET', connection, address].filter(isText);
  return [verb.toUpperCase(), ...where].join(' ');
}

const isText = (value: Json | undefined): value is string => typeof value === 'string';

/** Each text is redacted before it is quoted or clipped, since redaction needs a secret whole. */
function subjectOf(tool: string, args: JsonObject, redact: Ports['redact']): string {
  const { argv, patch, source, destination } = args;
  if (tool === 'http_request') return requestOf(redact(args));
  if (Array.isArray(argv)) return redact(argv.filter(isText)).map(shellWord).join(' ');
  if (isText(patch)) return redact([...patch.matchAll(PATCHED_FILE)].map(([, path]) => path).join(', '));
  if (isText(source)) return redact([source, destination].filter(isText).join(' → '));
  return redact(SUBJECTS.map((name) => args[name]).find(isText) ?? '');
}

function firstLine(text: string): string {
  const [line = '', more] = text.trim().split(/\r?\n/, 2);
  const isWhole = more === undefined && line.length <= SUBJECT_CHARS;
  return isWhole ? line : `${line.slice(0, SUBJECT_CHARS).toWellFormed()}…`;
}

/** An effect that goes by its tool's name says what it works on in its label, as in "write notes.txt". */
export function nameCall(
  place: Place,
  request: Pick<CallRequest, 'tool' | 'input' | 'label'>,
  redact: Ports['redact'],
): Pick<Step, 'label' | 'subject'> {
  const { tool, input } = request;
  const label = redact(place.label ?? request.label);
  const fromArguments = tool !== undefined && isJsonObject(input) ? subjectOf(tool, input, redact) : '';
  const subject = firstLine(tool === 'model_request' ? redact(place.subject ?? '') : fromArguments);
  if (subject === '') return { label };
  if (label !== tool) return { label, subject };
  // A request's method says what it is.
  return { label: tool === 'http_request' ? subject : `${label} ${subject}` };
}
