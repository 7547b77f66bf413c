// The shape of a recording's file.
import { z } from 'zod';
import { anyJson } from '../formats/declarative/shape';
import type { CallKind, RecordedCall } from './recording';

export const FORMAT_VERSION = 1;

const failure = z.strictObject({ code: z.string(), message: z.string() });

export type WrittenCall = Omit<RecordedCall, 'kind' | 'calls' | 'number' | 'line'> & {
  /** Its kind, unless it has a `tool`. */
  call?: Exclude<CallKind, 'effect'>;
  /** It begins the conversation of this number. */
  conversation?: number;
  /** Its messages follow those of that conversation, whose other arguments it has too, unless it gives its own. */
  continues?: number;
  calls?: WrittenCall[];
};

const call: z.ZodType<WrittenCall> = z
  .strictObject({
    tool: z.string().min(1).optional(),
    call: z.enum(['ask', 'signal', 'sleep', 'child', 'step', 'note', 'now', 'start']).optional(),
    name: z.string().optional(),
    conversation: z.int().optional(),
    continues: z.int().optional(),
    answer: z.int().optional(),
    after: z.int().optional(),
    args: anyJson.optional(),
    time: z.iso.datetime('must be a time such as 2030-01-01T12:00:00.000Z').optional(),
    result: anyJson.optional(),
    error: failure.extend({ trace: z.string().optional(), data: anyJson.optional() }).optional(),
    unfinished: z.literal(true).optional(),
    calls: z.array(z.lazy(() => call)).optional(),
  })
  .refine(({ tool, call }) => (tool === undefined) !== (call === undefined), 'must hold either tool or call')
  .refine(
    ({ call, result, error, unfinished }) =>
      unfinished ||
      ['sleep', 'child', 'step', 'note'].includes(call ?? '') ||
      (result === undefined) !== (error === undefined),
    'must hold either result or error',
  );

const isBase64 = (text: string): boolean => {
  const digits = text.replace(/\s/g, '');
  return digits.length % 4 === 0 && !/[^A-Za-z\d+/]/.test(digits.replace(/={1,2}$/, ''));
};

const file = z.strictObject({
  /** Where two files have one name, and so cannot both be listed under it. */
  name: z.string().min(1).optional(),
  media_type: z.string(),
  text: z.string().optional(),
  base64: z.string().refine(isBase64, 'is not base64').optional(),
  parts: z.record(z.string(), z.string()).optional(),
  sha256: z.string().optional(),
});

export const fileShape = z
  .strictObject({
    recording: z.literal(FORMAT_VERSION, `must be ${FORMAT_VERSION}. A later form needs a newer Repertoire`),
    made_with: z.strictObject({ repertoire: z.string(), code: z.string() }).optional(),
    input: anyJson,
    calls: z.array(call),
    output: anyJson.optional(),
    failure: failure.optional(),
    files: z.record(z.string(), file).optional(),
    tools: z
      .record(z.string(), z.strictObject({ name: z.string().optional(), description: z.string(), parameters: anyJson }))
      .optional(),
  })
  .refine(
    ({ output, failure }) => (output === undefined) !== (failure === undefined),
    'must hold either output or failure. It may have been cut short',
  );

export type RecordingFile = z.infer<typeof fileShape>;
