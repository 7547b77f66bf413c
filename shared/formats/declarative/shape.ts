import { z } from 'zod';
import { isJsonObject, type Json, type JsonObject, stringifyJson } from '../../json';
import { didYouMean } from '../../suggest';
import { error, type Path, type Problem, pathText } from './problems';

export const anyJson = z.custom<Json>((value) => value !== undefined);
export const anyObject = z.custom<JsonObject>(isJsonObject, 'must be an object').meta({ type: 'object' });

/** A longer value could hold enough faults to use up memory, so its check ends at the first. */
const THOROUGH_CHARACTERS = 200_000;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

/** How a value departs from a shape. A shape's own messages continue a sentence that starts with the key. */
export function shapeProblems(shape: z.ZodType, value: Json, base: Path = []): Problem[] {
  const abortEarly = stringifyJson(value).length > THOROUGH_CHARACTERS;
  const context: z.core.ParseContextInternal<z.core.$ZodIssue> = { error: requirement, reportInput: true, abortEarly };
  try {
    return (shape.safeParse(value, context).error?.issues ?? []).flatMap((issue) => toProblems(issue, base));
  } catch (cause) {
    // Zod passes the issues of a list as arguments, and even `abortEarly` goes on past those of a refinement.
    if (!(cause instanceof RangeError)) throw cause;
    return [error(base, 'invalid-value', 'There are too many mistakes to list. Check the longest list in the file.')];
  }
}

function toProblems(issue: z.core.$ZodIssue, base: Path): Problem[] {
  const path = [...base, ...(issue.path as Path)];
  if (issue.code === 'unrecognized_keys') {
    const known = issue.message.split(', ');
    return issue.keys.map((key) => ({
      path: [...path, key],
      atKey: true,
      code: 'unknown-key',
      message: `"${key}" is not a key here. ${didYouMean(key, known) ?? `Remove it, or use one of ${issue.message}.`}`,
    }));
  }
  const subject = path.length > 0 ? pathText(path) : 'The document';
  if (issue.input === undefined) return [{ path, code: 'missing-key', message: `${subject} is required. Add it.` }];
  return [{ path, code: 'invalid-value', message: `${subject} ${issue.message}.` }];
}

function requirement(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type': {
      if (issue.expected === 'number' && typeof issue.input === 'bigint') return 'is out of range';
      const quotable = issue.expected === 'string' && ['number', 'bigint', 'boolean'].includes(typeof issue.input);
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}${quotable ? '. Put it in quotes' : ''}`;
    }
    case 'invalid_key':
      return issue.issues[0]?.message ?? 'is not valid';
    case 'invalid_value':
      return `must be ${oneOf(issue.values)}`;
    case 'invalid_union':
      return Array.isArray(issue.options) ? `must be ${oneOf(issue.options)}` : 'has the wrong form';
    case 'too_small':
      return ['array', 'string'].includes(issue.origin) ? 'must not be empty' : `must be at least ${issue.minimum}`;
    case 'too_big':
      return `must be at most ${issue.maximum}${issue.origin === 'string' ? ' characters long' : ''}`;
    case 'unrecognized_keys':
      return issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape).join(', ') : '';
    default:
      return 'is not valid';
  }
}

const oneOf = (values: readonly unknown[]): string =>
  values.length === 1 ? String(values[0]) : `one of ${values.join(', ')}`;
