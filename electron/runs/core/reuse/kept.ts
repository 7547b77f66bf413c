// A past as the engines keep it. Its values are packed like a journal's, and are read only when a call needs them.
import type { FailureRecord } from '#shared/failure';
import { type PackedJson, packJson, type ReadPiece, type SavePiece, unpackJson } from '#shared/packed-json';
import type { PastCall } from '#shared/reuse/past';

export type KeptCall = Omit<PastCall, 'input' | 'result'> & {
  input: PackedJson;
  output?: PackedJson;
  error?: FailureRecord;
};

/** Each of an agent's requests holds the whole conversation, and is known by its digest. So its arguments are not kept. */
export function keepCall(call: PastCall, save: SavePiece): KeptCall {
  const { id, within, kind, tool, inputDigest, label, time, result, refusal, isEffect } = call;
  const { dependsOn, child, usage, artifacts, binding, preview, step } = call;
  return {
    ...{ id, within, kind, tool, inputDigest, label, time, refusal, isEffect },
    ...{ dependsOn, child, usage, artifacts, binding, preview, step },
    input: packJson(tool === 'model_request' ? null : call.input, save),
    ...(result && ('value' in result ? { output: packJson(result.value, save) } : result)),
  };
}

export function restoreCall({ input, output, error, ...call }: KeptCall, read: ReadPiece): PastCall {
  const valued = {
    get value() {
      return unpackJson(output ?? 'null', read);
    },
  };
  return {
    ...call,
    get input() {
      return unpackJson(input, read);
    },
    result: output === undefined ? error && { error } : valued,
  };
}
