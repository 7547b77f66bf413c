import { diagnose, error, type Path, type Problem, readDocument } from '../formats/declarative/problems';
import { shapeProblems } from '../formats/declarative/shape';
import { parseYaml } from '../formats/declarative/yaml';
import { type Diagnostic, hasErrors } from '../formats/format';
import { isJsonObject, type Json, type JsonObject } from '../json';
import { LIMITS } from '../limits';
import { mapOffers, type Request, requestOf } from './compact';
import { mapValues, type RecordedCall, type Recording, replaceObjects } from './recording';
import { fileShape, type RecordingFile, type WrittenCall } from './shape';

/** `lines` are those of its input and its ending. */
export type ReadRecording = Recording & { lines: { input: number; ending: number } };

/** It has a `recording` exactly when no diagnostic is an error. */
export type Reading = { recording?: ReadRecording; diagnostics: Diagnostic[] };

export function readRecording(file: string, bytes: Uint8Array): Reading {
  const document = readDocument(file, bytes, parseYaml, LIMITS.recordingBytes);
  const { value } = document;
  const problems = value === undefined ? [] : shapeProblems(fileShape, value);
  const lineOf = (path: Path): number => document.locate(error(path, '', '')).line;
  const isWhole = value !== undefined && problems.length === 0;
  const recording = isWhole ? expand(value as RecordingFile, lineOf, problems) : undefined;
  const diagnostics = diagnose(document, problems);
  return { recording: hasErrors(diagnostics) ? undefined : recording, diagnostics };
}

/** Undoes `compact`, and adds to `problems` what refers to nothing. */
function expand(file: RecordingFile, lineOf: (path: Path) => number, problems: Problem[]): ReadRecording {
  const [files, tools] = [new Map(Object.entries(file.files ?? {})), new Map(Object.entries(file.tools ?? {}))];
  const conversations = new Map<number, Request>();
  const report = (path: Path, message: string): void => void problems.push(error(path, 'unknown-reference', message));

  function offerOf(written: Json, path: Path): Json {
    const { $tool: label, ...others } = isJsonObject(written) ? written : { $tool: written };
    if (typeof label !== 'string') return written;
    const offer = tools.get(label);
    if (!offer) report(path, `"${label}" is not listed under tools. Put it back, or save the run again.`);
    return { name: label, ...offer, ...others };
  }

  function argsOf(call: WrittenCall, path: Path): Json | undefined {
    const { conversation, continues } = call;
    const own = requestOf(call);
    const earlier = continues === undefined ? undefined : conversations.get(continues);
    if (continues !== undefined && !earlier) {
      report([...path, 'continues'], `No call above has "conversation: ${continues}". Put that call back.`);
    }
    if (!own) return call.args;
    const request = { ...earlier, ...own, messages: [...(earlier?.messages ?? []), ...own.messages] };
    const number = conversation ?? continues;
    if (number !== undefined) conversations.set(number, request);
    return request;
  }

  function callsOf(calls: WrittenCall[], within: Path): RecordedCall[] {
    return calls.map((written, index) => {
      const path = [...within, 'calls', index];
      const offering = mapOffers(written, (offer) => offerOf(offer, path));
      const { call: kind = 'effect', conversation: _, continues: __, calls: inner, ...rest } = offering;
      const args = argsOf(offering, path);
      return { kind, ...rest, args, line: lineOf(path), ...(inner && { calls: callsOf(inner, path) }) };
    });
  }

  /** The program's own data may look like a reference, so one that names no listed file stays as it is. */
  function fileOf({ $file: label, ...others }: JsonObject): Json | undefined {
    const listed = typeof label === 'string' && Object.keys(others).length === 0 && files.get(label);
    if (!listed) return undefined;
    const { name = label, ...content } = listed;
    return { $file: name, ...content };
  }

  const { made_with: madeWith, input, output = null, failure } = file;
  const recording = { madeWith, input, calls: callsOf(file.calls, []), ending: failure ? { failure } : { output } };
  const lines = { input: lineOf(['input']), ending: lineOf([failure ? 'failure' : 'output']) };
  return { ...mapValues(recording, (value) => replaceObjects(value, fileOf)), lines };
}
