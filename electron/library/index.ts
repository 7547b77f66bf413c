// Everything that the package exports. These comments are its users' documentation.
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createProcessDefinitionV1 as createDefinition } from '#shared/formats/process/create';
import type { JsonObject } from '#shared/json';
import { installationAt } from '../base/installation';
import { openHost } from './host';
import { compile } from './oaf';
import type {
  FullHost,
  HostOptions,
  ProcessDefinitionInputV1,
  ProcessDefinitionV1,
  ProgramFiles,
  ValidationReport,
} from './types';
import { createValidator } from './validate';

export { Failure } from '#shared/failure';
export type * from './types';

const { resources } = installationAt(dirname(dirname(fileURLToPath(import.meta.url))));
const validator = createValidator(resources);

/** Checks a program, at a path or given as files, and runs none of it. An invalid one resolves with `ok: false`. */
export function validate(program: string | ProgramFiles): Promise<ValidationReport> {
  return validator(program);
}

/** Compiles OpenAgentFlow source. Throws the `Failure` `invalid`, whose `data` is the diagnostics. */
export function compileOaf(source: string, target?: 'ir'): JsonObject;
export function compileOaf(source: string, target: 'langgraph' | 'dot'): string;
export function compileOaf(source: string, target = 'ir'): JsonObject | string {
  return compile(resources, source, target);
}

/** Validates a definition, fills in its limits and adds its digest. Throws the `Failure` `invalid_process`. */
export function createProcessDefinitionV1(input: ProcessDefinitionInputV1): ProcessDefinitionV1 {
  return createDefinition(input);
}

/** Opens the catalog, the publishing gate and the engine, on a data folder or in memory. */
export function createHost(options: HostOptions = {}): FullHost {
  return openHost(resources, options);
}
