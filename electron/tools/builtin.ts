import type { LimitFunction } from 'p-limit';
import { z } from 'zod';
import { Failure } from '#shared/failure';
import { type FileValue, isFileValue } from '#shared/files';
import type { Json, JsonObject } from '#shared/json';
import type { Connections } from '../connections';
import type { Foundation } from '../foundation';
import type { Python } from '../python';
import type { Sandbox } from '../sandbox/sandbox';
import type { Workspace } from './files/workspace';
import type { Mcp } from './mcp/connections';
import type { Profile } from './profile/profile';
import type { KnownSecrets } from './secrets/known';
import type { Need, PreparedCall, ToolOutcome, ToolScope } from './tool';
import type { SearchConnections } from './web/search/connections';

/** What a built-in tool has to work with during one call. */
export interface ToolContext extends Pick<Foundation, 'home' | 'env' | 'http'> {
  scope: ToolScope;
  profile: Profile | null;
  workspace: Workspace;
  /** The most that the call may return. */
  maxBytes: number;
  /** Changes to files take turns, so that parallel edits of one file lose nothing. */
  writes: LimitFunction;
  sandbox: Sandbox;
  python: Python;
  mcp: Mcp;
  connections: Pick<Connections, 'open' | 'find' | 'inheritable'>;
  searchConnections: SearchConnections;
  secrets(): KnownSecrets;
  /** Origins whose names have been seen to lead to a private address, or to one that a proxy keeps to itself. */
  privateOrigins: Set<string>;
}

export interface Plan {
  /**
   * Narrows the consent for the tool's declared ability, or names another that has to be asked for first. Null when the
   * call touches only the run's own files, and so needs none.
   */
  need?: Partial<Need> | null;
  /** Where the arguments decide it, and not the tool's declaration. */
  repeatable?: boolean;
  /** It applies the profile's limits on time and output itself, since it can tell better what passing one means. */
  limitsItself?: boolean;
  touches?: PreparedCall['touches'];
  preview?: PreparedCall['preview'];
  /** The registry awaits it before `run`. */
  reserve?: PreparedCall['reserve'];
  run(signal: AbortSignal): Promise<ToolOutcome>;
}

export interface Builtin {
  /** Written for a model. */
  description: string;
  parameters(): JsonObject;
  plan(args: JsonObject, context: ToolContext): Plan | Promise<Plan>;
}

export function defineTool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  plan: (args: z.output<z.ZodObject<Shape>>, context: ToolContext) => Plan | Promise<Plan>,
): Builtin {
  const schema = z.strictObject(shape);
  return {
    description,
    parameters() {
      const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: 'input' });
      return parameters as JsonObject;
    },
    plan(args, context) {
      // Python's None and a model's null both mean that an argument was left out.
      const parsed = schema.safeParse(Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null)));
      if (parsed.success) return plan(parsed.data, context);
      const issues = parsed.error.issues.map(({ path, message }) =>
        [path.join('.'), message].filter(Boolean).join(': '),
      );
      throw new Failure('invalid_arguments', `The tool's arguments are not valid. ${issues.join('. ')}.`);
    },
  };
}

/** Text that is handed to the operating system, which would cut it at a NUL. */
export const systemText = z.string().refine((text) => !text.includes('\0'), 'Must not contain a NUL character');

export const pathArgument = systemText.min(1).describe('Relative to the working folder.');

/** Text, or one of the run's files. A model holds no file, so it is told only of the text. */
export function orFile(text: z.ZodString): z.ZodType<string | FileValue> {
  const { $schema: _, ...described } = z.toJSONSchema(text);
  return z
    .unknown()
    .meta(described)
    .transform((value, context) => {
      if (isFileValue(value as Json)) return value as FileValue;
      const { data, error } = text.safeParse(value);
      for (const { message } of error?.issues ?? []) context.addIssue(message);
      return data ?? z.NEVER;
    });
}

export const pathOrFile = orFile(pathArgument);

export const positive = z.number().int().min(1);

export const milliseconds = positive.max(600_000).describe('In milliseconds.');

export const seconds = z.number().positive().max(600).describe('In seconds.');
