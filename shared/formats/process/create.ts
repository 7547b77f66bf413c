import { Failure } from '../../failure';
import { type Json, parseJson, stringifyJson } from '../../json';
import { isError, type Problem } from '../declarative/problems';
import { shapeProblems } from '../declarative/shape';
import { DEFAULT_LIMITS, type ProcessDefinitionInputV1, type ProcessDefinitionV1, processShape } from './definition';
import { digestOf, digestProblems } from './digest';
import { ruleProblems } from './rules';

export type { ProcessDefinitionInputV1, ProcessDefinitionV1 };

const DOMAIN = 'process-definition';

/** Every problem with a definition and, when none is an error, its stored form. */
export function checkProcess(value: Json): { problems: Problem[]; process?: ProcessDefinitionV1 } {
  const malformed = shapeProblems(processShape, value);
  if (malformed.length > 0) return { problems: malformed };
  const input = value as ProcessDefinitionInputV1;
  const body = { ...input, schemaVersion: 1 as const, limits: { ...DEFAULT_LIMITS, ...input.limits } };
  const unhashable = digestProblems(DOMAIN, body);
  const problems = unhashable.length > 0 ? unhashable : ruleProblems(body);
  if (problems.some(isError)) return { problems };
  return { problems, process: { ...body, definitionDigest: digestOf(DOMAIN, body) } };
}

/** Validates a definition, fills in its limits and adds its digest. Throws a `Failure` that lists every fault. */
export function createProcessDefinitionV1(input: ProcessDefinitionInputV1): ProcessDefinitionV1 {
  // Through text, so that a key set to undefined counts as absent.
  const { problems, process } = checkProcess(parseJson(stringifyJson(input)));
  if (process) return process;
  const errors = problems.filter(isError);
  throw new Failure('invalid_process', errors.map(({ message }) => message).join(' '), { data: errors });
}
