import { InvalidArgumentError } from 'commander';
import { ABILITIES, type Ability } from '#shared/abilities';
import { isFailure, messageOf } from '#shared/failure';
import { type Json, parseJson as parseJsonText } from '#shared/json';

/** Wrapped, because commander takes a parser's `null` for no value. */
export type JsonArgument = { value: Json };

export function parseJson(text: string): JsonArgument {
  try {
    return { value: parseJsonText(text) };
  } catch (error) {
    if (isFailure(error)) throw new InvalidArgumentError(error.message);
    throw new InvalidArgumentError(`It must be JSON, so text goes in double quotes. ${messageOf(error)}`);
  }
}

export function parseAbilities(text: string, earlier: Ability[] = []): Ability[] {
  const parse = (name: string): Ability => {
    const ability = ABILITIES.find((each) => each === name.trim());
    if (!ability) throw new InvalidArgumentError(`"${name}" is not one of ${ABILITIES.join(', ')}.`);
    return ability;
  };
  return [...earlier, ...text.split(',').map(parse)];
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}
