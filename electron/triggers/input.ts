// Checks, when a trigger is saved, whatever of its input does not depend on a delivery, an event or a file.
import type { TriggerKind } from '#shared/contract/triggers';
import { Failure, isFailure } from '#shared/failure';
import { filesIn } from '#shared/files';
import { expand, referenceProblems, references } from '#shared/formats/declarative/references';
import { inputRefusal } from '#shared/formats/loaded';
import { isJsonObject, type Json, type JsonObject, stringifyJson } from '#shared/json';
import type { SchemaIssue } from '#shared/schema';
import { fieldsForFile } from '#shared/watch-input';
import { withinLimits } from '#shared/within-limits';
import type { Launcher } from '../runs';
import type { Definition } from './store';

/** Only their keys matter. */
const BLANK_ENVELOPES: Record<Exclude<TriggerKind, 'schedule'>, JsonObject> = {
  webhook: { body: {}, delivery_id: '', headers: {}, timestamp: '' },
  subscription: { subscription_id: '', idempotency_key: '', event: {} },
  watch: { file: {}, name: '', path: '' },
};

/** Gives the input to keep. */
export function checkInput(
  launcher: Launcher,
  { rule, program }: Definition,
  given?: Json,
): { input?: Json; warning?: string } {
  if (rule.kind === 'schedule') return { input: admitOwn(launcher, given === undefined ? {} : given) };
  const envelope = BLANK_ENVELOPES[rule.kind];
  const fields = Object.keys(envelope).join(', ');
  const bounded = given === undefined ? undefined : withinLimits(given, 'The input');
  const template = rule.kind === 'watch' ? withFile(launcher, program.name, bounded ?? {}) : bounded;
  if (template === undefined) {
    const warning = `${program.name} does not take {${fields}} as its input. Give the ${rule.kind} an input of its own.`;
    return fitsAtTheTop(launcher, envelope) ? {} : { warning };
  }
  if (references(template, []).length === 0) return { input: admitOwn(launcher, template) };
  const [problem] = referenceProblems(template, [], ([field = '']) =>
    Object.hasOwn(envelope, field) ? undefined : `A ${rule.kind} offers only ${fields}.`,
  );
  if (problem) throw new Failure('invalid_input', problem.message);
  if (rule.kind === 'watch') checkUnquoted(launcher, program.name, template);
  return { input: template };
}

/** A person wrote this input, so every file in it may be given. */
const admitOwn = (launcher: Launcher, input: Json): Json => launcher.admit(input, filesIn(input));

function issuesOf(launcher: Launcher, input: Json): SchemaIssue[] {
  try {
    admitOwn(launcher, input);
    return [];
  } catch (error) {
    if (!isFailure(error, 'invalid_input')) throw error;
    return error.data as SchemaIssue[];
  }
}

/** False when a field is missing or not allowed, which no value inside the envelope can change. */
function fitsAtTheTop(launcher: Launcher, envelope: JsonObject): boolean {
  return issuesOf(launcher, envelope).every(
    ({ path: [field = ''], message }) => Object.hasOwn(envelope, field) && !message.includes('not allowed'),
  );
}

/** Unless the input says where the file goes, it goes in the one field that takes one. */
function withFile({ inputSchema }: Launcher, program: string, given: Json): Json {
  if (references(given, []).length > 0) return given;
  const fields = isJsonObject(given) ? fieldsForFile(inputSchema, given) : [];
  if (isJsonObject(given) && fields.length === 1) return { ...given, ...Object.fromEntries(fields) };
  const [cause, example] = fields[0]
    ? ['has several fields that take a file', Object.fromEntries([fields[0]])]
    : ['has no field for the file', { path: { $from: '/path' } }];
  throw new Failure(
    'invalid_input',
    `${program} ${cause}. Say what it gets, with an input such as ${stringifyJson(example)}.`,
  );
}

/** Otherwise a missing field would show only when each file is refused. */
function checkUnquoted(launcher: Launcher, program: string, template: Json): void {
  const quoted = references(template, []).map(({ path }) => path.slice(0, -1).map(String));
  const isQuoted = ({ path, message }: SchemaIssue): boolean =>
    !message.includes('not allowed') && quoted.some((start) => start.every((key, at) => key === path[at]));
  const issues = issuesOf(
    launcher,
    expand(template, () => ''),
  ).filter((issue) => !isQuoted(issue));
  if (issues.length > 0) throw inputRefusal({ name: program }, issues);
}
