import type { Driver } from '../format';
import { describe, type OafDefinition } from './describe';
import { type Environment, modelDefaults } from './models';
import { drive } from './run/driver';

export function createOafDriver(env: Environment): Driver<OafDefinition> {
  return {
    describe: (definition) => describe(definition, modelDefaults(env)),
    drive: (context, { definition }, input) => drive(context, definition.workflow, input, modelDefaults(env)),
  };
}
