// A recording's file says each long thing once: a file, the description of a tool, and the turns of a conversation.
import { isJsonObject, type Json, type JsonObject, stringifyJson } from '../json';
import { mapCalls, mapValues, type RecordedCall, type Recording, replaceRecordedFiles } from './recording';
import { FORMAT_VERSION, type RecordingFile, type WrittenCall } from './shape';

export type Request = JsonObject & { messages: Json[] };

export const requestOf = ({ tool, args }: Pick<WrittenCall, 'tool' | 'args'>): Request | undefined =>
  tool === 'model_request' && isJsonObject(args) && Array.isArray(args.messages) ? (args as Request) : undefined;

/** The same call, with what `change` makes of each tool that it offers to a model or describes. */
export function mapOffers<Call extends Pick<WrittenCall, 'tool' | 'args' | 'result'>>(
  call: Call,
  change: (offer: Json) => Json,
): Call {
  const request = requestOf(call);
  if (Array.isArray(request?.tools)) return { ...call, args: { ...request, tools: request.tools.map(change) } };
  if (call.tool === 'describe_tools' && Array.isArray(call.result)) return { ...call, result: call.result.map(change) };
  return call;
}

export function compact(recording: Recording): RecordingFile {
  const [files, tools] = [createTable(), createTable()];
  const { madeWith, input, calls, ending } = mapValues(recording, (value) =>
    replaceRecordedFiles(value, ({ $file, ...content }) => ({ $file: files.labelOf($file, content) })),
  );

  function listed(offer: Json): Json {
    if (!isJsonObject(offer)) return offer;
    const { name, description, parameters, ...others } = offer;
    if (typeof name !== 'string' || typeof description !== 'string' || parameters === undefined) return offer;
    const $tool = tools.labelOf(name, { description, parameters });
    return Object.keys(others).length === 0 ? $tool : { $tool, ...others };
  }

  const written = mapCalls(calls, (call) => writtenCall(mapOffers(call, listed)));
  joinConversations(written);
  const tables = { files: files.entries(), tools: tools.entries() } as Pick<RecordingFile, 'files' | 'tools'>;
  return { recording: FORMAT_VERSION, made_with: madeWith, input, calls: written, ...ending, ...tables };
}

/** Each member has its place here, so that a file always lists them in one order. */
function writtenCall(recorded: RecordedCall): WrittenCall {
  const { kind, tool, name, answer, after, args, time, result, error, unfinished } = recorded;
  const head = { tool, call: kind === 'effect' ? undefined : kind, name, answer, after };
  return { ...head, conversation: undefined, continues: undefined, args, time, result, error, unfinished };
}

/** Things by their names. Of several that differ under one name, the second is `NAME (2)`. */
function createTable(): { labelOf(name: string, content: JsonObject): string; entries(): JsonObject | undefined } {
  const labels = new Map<string, string>();
  const entries = new Map<string, JsonObject>();
  return {
    labelOf(name, content) {
      const identity = stringifyJson([name, content]);
      const known = labels.get(identity);
      if (known !== undefined) return known;
      let label = name;
      for (let number = 2; entries.has(label); number++) label = `${name} (${number})`;
      labels.set(identity, label);
      entries.set(label, label === name ? content : { name, ...content });
      return label;
    },
    entries: () => (entries.size > 0 ? Object.fromEntries(entries) : undefined),
  };
}

type Conversation = { first: WrittenCall; latest: Request; turns: string[] };

/** Leaves in each request only what it adds to the one before it in its conversation. */
function joinConversations(calls: WrittenCall[]): void {
  const byOpening = new Map<string | undefined, Conversation[]>();
  let count = 0;

  function visit(call: WrittenCall): void {
    call.calls?.forEach(visit);
    const request = requestOf(call);
    if (!request) return;
    const turns = request.messages.map((message) => stringifyJson(message));
    const begun = byOpening.get(turns[0]) ?? [];
    byOpening.set(turns[0], begun);
    const earlier = begun.findLast(
      (each) =>
        each.turns.length < turns.length &&
        each.turns.every((turn, index) => turn === turns[index]) &&
        Object.keys(each.latest).every((key) => key in request),
    );
    if (!earlier) return void begun.push({ first: call, latest: request, turns });

    const isNew = ([key, value]: [string, Json]): boolean =>
      key !== 'messages' && stringifyJson(value) !== stringifyJson(earlier.latest[key] ?? null);
    earlier.first.conversation ??= ++count;
    call.continues = earlier.first.conversation;
    call.args = {
      ...Object.fromEntries(Object.entries(request).filter(isNew)),
      messages: request.messages.slice(earlier.turns.length),
    };
    Object.assign(earlier, { latest: request, turns });
  }

  calls.forEach(visit);
}
