// Workflows that format version 1 began, and that its workers still serve. Their entries are rows of migration 008.

import type { StepRecord } from '../../core/records';
import type { Row } from '../../store/rows';
import { RUN_ROWS } from '../../store/runs';
import { STEP_ROWS } from '../../store/steps';
import type { Entry, Mail } from '../protocol';

export type EntryOfAnyProtocol = Entry & { row?: Row };

export function currentEntry({ row, ...entry }: EntryOfAnyProtocol): Entry {
  if (!row) return entry;
  if (entry.kind !== 'step') return { ...entry, run: RUN_ROWS.decode(row) } as Entry;
  const step = STEP_ROWS.decode(row);
  return { ...entry, step: { ...step, topic: topicOf(step) } };
}

function topicOf({ kind, label, key }: StepRecord): StepRecord['topic'] {
  if (kind !== 'note') return undefined;
  if (label === 'Plan' && key.endsWith('/plan')) return 'plan';
  return label.startsWith('Goal ') && key.endsWith('/outcome') ? 'goal' : undefined;
}

/** Protocol 1 has another name for `arrivals`. */
export const mailForAnyProtocol = (mail: Mail): object =>
  mail.kind === 'standing' ? { ...mail, nudges: mail.arrivals } : mail;

/** How a worker of protocol 1 stumbles over the entries of a later one, before it comes to look at the protocol. */
export const isFaultOfProtocol1 = (cause: string): boolean =>
  cause === "Cannot read properties of undefined (reading 'id')";
