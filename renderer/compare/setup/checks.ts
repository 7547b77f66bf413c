import type { CheckKind, EvalRequest } from '#shared/contract/evals';
import { messageOf } from '#shared/failure';
import { parseJson } from '#shared/json';

type Sort = { kind: CheckKind; label: string; takes?: 'text' | 'json'; placeholder?: string };

const SORTS = {
  unchanged: { kind: 'exact', label: 'Same as the past run' },
  text: { kind: 'exact', label: 'Exact text', takes: 'text', placeholder: 'The whole output' },
  json: { kind: 'exact', label: 'Exact JSON', takes: 'json', placeholder: '{"category": "bug"}' },
  contains: { kind: 'contains', label: 'Contains', takes: 'text', placeholder: 'Text that must be in the output' },
  schema: {
    kind: 'schema',
    label: 'Fits a schema',
    takes: 'json',
    placeholder: '{"type": "object", "required": ["summary"]}',
  },
  judge: { kind: 'judge', label: 'A model judges', takes: 'text', placeholder: 'It is polite, and promises nothing.' },
} satisfies Record<string, Sort>;

/** A check as it is typed. */
export type CheckDraft = { sort: keyof typeof SORTS; text: string };

/** The checks that the form offers. An exact one has three forms, so that `42` is never taken for `"42"`. */
export const CHECK_SORTS: Record<CheckDraft['sort'], Sort> = SORTS;

type Check = NonNullable<EvalRequest['checks']>[number];

export function readCheck({ sort, text }: CheckDraft): { check?: Check; problem?: string } {
  const { kind, takes } = CHECK_SORTS[sort];
  if (!takes) return { check: { kind } };
  if (text.trim() === '') return {};
  try {
    return { check: { kind, expected: takes === 'json' ? parseJson(text) : text } };
  } catch (error) {
    return { problem: `This is not JSON. ${messageOf(error)}` };
  }
}
