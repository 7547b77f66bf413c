import { parseJson, stringifyJson } from '#shared/json';

export const toColumn = (value: unknown): string | null => (value === undefined ? null : stringifyJson(value));

export const fromColumn = <Value>(text: string | null): Value | undefined =>
  text === null ? undefined : parseJson<Value>(text);
