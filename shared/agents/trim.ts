// Cuts tool results down. Calls, their pairing with results, and the model's own words stay as they are.
import { endOf, startOf } from './clip';
import { withoutImages } from './model-view';
import type { ModelMessage, ToolResult } from './request';
import { sizeOfMessages, sizeOfResult, sizeOfText, sum } from './room';

/** No result is cut below this size, so that the model still sees what it was. */
const SMALLEST = 500;
/** What is set aside for the notice in a result that was cut. */
const NOTICE_SIZE = 220;
/** The end of a result often holds its total, or its error. */
const END_SHARE = 0.25;

/** For each result that has been cut, the whole of it. A second cut starts from that, and so counts rightly. */
const originals = new WeakMap<ToolResult, ToolResult>();

export const resultsIn = (messages: ModelMessage[]): ToolResult[] =>
  messages.flatMap((message) => (message.role === 'tool' ? message.results : []));

export function mapResults(messages: ModelMessage[], change: (result: ToolResult) => ToolResult): ModelMessage[] {
  return messages.map((message) =>
    message.role === 'tool' ? { ...message, results: message.results.map(change) } : message,
  );
}

/** Cuts the oldest results to their first and last lines, until this much is saved or none is left to cut. */
export function trimOldest(messages: ModelMessage[], saving: number): ModelMessage[] {
  let excess = saving;
  return mapResults(messages, (result) => {
    if (excess <= 0) return result;
    const trimmed = trim(result, SMALLEST);
    excess -= sizeOfResult(result) - sizeOfResult(trimmed);
    return trimmed;
  });
}

/** Cuts the largest results to one length, so that the messages have this size if they can. */
export function trimLargest(messages: ModelMessage[], size: number): ModelMessage[] {
  const sizes = resultsIn(messages).map(sizeOfResult);
  let [left, sharing] = [size - (sizeOfMessages(messages) - sum(sizes)), sizes.length];
  for (const small of sizes.toSorted((a, b) => a - b)) {
    if (sharing > 1 && small * sharing <= left) [left, sharing] = [left - small, sharing - 1];
  }
  return mapResults(messages, (result) => trim(result, Math.max(left / sharing, SMALLEST)));
}

function trim(result: ToolResult, size: number): ToolResult {
  if (sizeOfResult(result) <= size) return result;
  const original = originals.get(result) ?? result;
  const fitsWithImages = sizeOfResult({ ...result, text: '' }) + SMALLEST <= size;
  const whole = fitsWithImages && result.images ? original : withoutImages(original, 'to fit your context');
  const trimmed = { ...whole, text: cutMiddle(whole.text, size - sizeOfResult({ ...whole, text: '' })) };
  if (sizeOfResult(trimmed) >= sizeOfResult(result)) return result;
  originals.set(trimmed, original);
  return trimmed;
}

function cutMiddle(text: string, size: number): string {
  if (sizeOfText(text) <= size) return text;
  const kept = Math.floor(((size - NOTICE_SIZE) * text.length) / sizeOfText(text));
  // Whole lines, where the text has any, so that the model can tell where to read on.
  const start = startOf(text, kept * (1 - END_SHARE)).replace(/\n[^\n]{0,200}$/, '');
  const end = endOf(text, Math.floor(kept * END_SHARE)).replace(/^[^\n]{0,200}\n(?=.)/, '');
  const cut = `${text.length - start.length - end.length} of ${text.length} characters were cut here to fit your context.`;
  const remedy =
    'To read them, ask for a smaller part, by range or search, and note what you need. Do not repeat a call that changes things.';
  return `${start}\n[${cut} ${remedy}]\n${end}`;
}
