// How the earlier call that holds an effect back is shown.
import type { Hold, Preview } from '#shared/contract/runs';
import { asText, isJsonObject, type Json, valueAt } from '#shared/json';
import type { Hold as MatcherHold } from '#shared/reuse/matcher';
import type { PastCall } from '#shared/reuse/past';

/** A wait is sent with every list of what waits, so it cannot hold a whole file. */
const SHOWN_CHARACTERS = 16_000;

function argumentsText(input: Json): string {
  if (!isJsonObject(input)) return asText(input);
  const lines = Object.entries(input).map(([name, value]) => {
    const text = asText(value);
    return `${name}:${text.includes('\n') ? '\n' : ' '}${text}`;
  });
  return lines.join('\n');
}

function clipped(text: string): string {
  const excess = text.length - SHOWN_CHARACTERS;
  return excess > 0 ? `${text.slice(0, SHOWN_CHARACTERS).toWellFormed()}\n[${excess} characters left out.]` : text;
}

function previewOf({ kind, label, input, preview }: PastCall): Preview {
  if (preview) return preview;
  if (kind !== 'ask') return { title: label, kind: 'text', text: clipped(argumentsText(input)) };
  const details = asText(valueAt(input, '/details') ?? '');
  return { title: asText(valueAt(input, '/prompt') ?? label), kind: 'text', text: clipped(details) };
}

export function shownHold({ reason, old }: MatcherHold, effect: Pick<PastCall, 'tool' | 'input'>): Hold {
  const hold = { reason, earlier: previewOf(old), step: old.step };
  if (old.tool !== effect.tool) return hold;
  return {
    ...hold,
    arguments: { earlier: clipped(argumentsText(old.input)), now: clipped(argumentsText(effect.input)) },
  };
}
