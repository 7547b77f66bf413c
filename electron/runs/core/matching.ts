// How far a replay may differ from the journal. The program must repeat itself exactly. What Repertoire composes for it
// may have been changed by a later release, as long as no effect and no answer is involved.
import { type Json, stringifyJson } from '#shared/json';
import { inputDigestOf } from '#shared/reuse/past';
import { toolDeclaration } from '#shared/tools/declarations';
import type { RecordedCall } from './records';

export type Call = Pick<RecordedCall, 'kind' | 'tool' | 'originDigest'> & { input: Json };

/** Only Repertoire calls these. Steps of format version 1 have no origin to say so. */
const OUR_TOOLS = ['model_request', 'describe_tools'];

export function isSameCall(recorded: RecordedCall, call: Call): boolean {
  const { kind, tool, originDigest } = call;
  if (recorded.kind !== kind || recorded.tool !== tool) return false;
  if (originDigest !== undefined && (recorded.originDigest ?? originDigest) === originDigest) return true;
  if (recorded.inputDigest === inputDigestOf(call)) return true;
  return roundedForms(call.input).some((input) => recorded.inputDigest === inputDigestOf({ tool, input }));
}

/** Format version 1 rounded large integers, on their way from the program or before it wrote them into a text. */
function roundedForms(input: Json): Json[] {
  const text = stringifyJson(input);
  return [text, text.replace(/(?<![\d.])[1-9]\d{15,20}(?!\.?\d)/g, (digits) => String(Number(digits)))].map((form) =>
    JSON.parse(form),
  );
}

const isBookkeeping = ({ kind }: Pick<Call, 'kind'>): boolean => kind === 'note' || kind === 'now';

/** The author agent's tools have no declaration, since no program can name them. */
const isRepeatable = ({ tool }: Pick<Call, 'tool'>): boolean =>
  tool === 'program_prepare' || (tool !== undefined && toolDeclaration(tool)?.repeatable === true);

/** Whether a driver may make this call in the middle of a replay, although the journal has no result for it. */
export const mayBeAdded = (call: Call): boolean =>
  isBookkeeping(call) || (isRepeatable(call) && call.originDigest !== undefined);

/** Whether a driver may leave this recorded call out. `origins` are the digests of those that it has made so far. */
export function mayBeLeftOut(recorded: RecordedCall, origins: ReadonlySet<string>): boolean {
  if (isBookkeeping(recorded)) return true;
  const { originDigest, tool = '' } = recorded;
  return isRepeatable(recorded) && (originDigest === undefined ? OUR_TOOLS.includes(tool) : origins.has(originDigest));
}
