import { expect } from 'vitest';
import { validate } from '#shared/formats/typescript/validate';
import { encodeText } from '#shared/text';

export const ENTRY = 'sample.program.ts';

/** Validates a program that is given as text, with any other files by their keys. */
export function readProgram(text: string, others: Record<string, string> = {}) {
  const files = Object.entries({ [ENTRY]: text, ...others }).map(([key, body]) => [key, encodeText(body)] as const);
  return validate({ entry: ENTRY, files: new Map(files) });
}

/** For a program that must have no diagnostic at all. */
export async function definitionOf(text: string, others?: Record<string, string>) {
  const { diagnostics, definition } = await readProgram(text, others);
  expect(diagnostics).toEqual([]);
  if (!definition) throw new Error('The program has no definition.');
  return definition;
}

export const descriptionOf = async (text: string, others?: Record<string, string>) =>
  (await definitionOf(text, others)).description;

/** A program with one field, `x`, of this type. */
export const withField = (type: string, declarations = '') =>
  `${declarations}\nexport default function (input: { x: ${type} }) {}`;
