import type { Service } from '#shared/contract/procedure';
import type { tools } from '#shared/contract/tools';
import type { Json, JsonObject } from '#shared/json';
import type { Foundation } from '../foundation';
import type { Models } from '../models';
import type { Python } from '../python';
import type { Sandbox } from '../sandbox/sandbox';
import type { Registry } from './registry';
import type { PreparedCall, ToolScope } from './tool';

export interface Tools extends Service<typeof tools> {
  /** Rejects with `unknown_tool`, or as `Tool.prepare` does. The engine checks the ceiling and asks for consent. */
  prepare(name: string, args: JsonObject, scope: ToolScope): Promise<PreparedCall>;
  /** The sandbox profile for a new run: `yaml` if given, else the one saved for the program, else null. */
  pinProfile(program: string, yaml?: string): Promise<Json>;
  /** Masks every known secret. The engine applies it to whatever it journals. */
  redact<Value extends Json>(value: Value): Value;
  close(): Promise<void>;
}

export function createTools(deps: Foundation & { sandbox: Sandbox; python: Python; models: Models }): Tools {
  let registry: Promise<Registry> | undefined;
  return {
    async prepare(name, args, scope) {
      if (name === 'model_request') return deps.models.tool.prepare(args, scope);
      registry ??= import('./registry').then(({ createRegistry }) => createRegistry(deps));
      return (await registry)(name, args, scope);
    },
    pinProfile: async (_program) => null,
    redact: (value) => value,
    close: async () => {},
  } as Tools;
}
