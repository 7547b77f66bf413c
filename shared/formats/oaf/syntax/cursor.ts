import type { Failure } from '../../../failure';
import { LIMITS } from '../../../limits';
import { type Numeric, readNumber } from '../../../numbers';
import { didYouMean } from '../../../suggest';
import type { Token } from './lexer';
import { type Name, type Position, type Scalar, syntaxFailure } from './tree';

/** The parser's place in the tokens. `what` names the expected thing for a message. */
export interface Cursor {
  peek(): Token;
  take(): Token;
  /** Takes the next token if it is one of these keywords or symbols. */
  accept<Word extends string>(...words: readonly Word[]): Word | undefined;
  expect(word: string): Position;
  name(what: string): Name;
  /** Takes a string, a number, `true` or `false`, if one comes next. */
  scalar(): Scalar | undefined;
  /** Refuses the next token, and offers the nearest of `candidates`. */
  unexpected(what: string, candidates?: readonly string[]): Failure;
  /** Guards a rule that contains itself. */
  nested<Result>(read: () => Result): Result;
}

export function createCursor(tokens: Iterator<Token, Token>): Cursor {
  let next = tokens.next().value;
  let depth = 0;
  const peek = (): Token => next;

  function take(): Token {
    const token = next;
    if (token.kind !== 'eof') next = tokens.next().value;
    return token;
  }

  function accept<Word extends string>(...words: readonly Word[]): Word | undefined {
    const { kind, text } = peek();
    const word = kind === 'keyword' || kind === 'symbol' ? words.find((candidate) => candidate === text) : undefined;
    if (word) take();
    return word;
  }

  function unexpected(what: string, candidates: readonly string[] = []): Failure {
    const token = peek();
    const hint = token.kind === 'name' ? didYouMean(token.text, candidates) : undefined;
    return syntaxFailure(
      token,
      'unexpected_token',
      `Expected ${what}, but found ${shown(token)}.${hint ? ` ${hint}` : ''}`,
    );
  }

  return {
    peek,
    take,
    accept,
    unexpected,
    expect(word) {
      const { line, column } = peek();
      if (!accept(word)) throw unexpected(`"${word}"`, /^\w/.test(word) ? [word] : []);
      return { line, column };
    },
    name(what) {
      if (peek().kind !== 'name') throw unexpected(what);
      const { text, line, column } = take();
      return { name: text, line, column };
    },
    scalar() {
      const { kind } = peek();
      if (kind === 'string' || kind === 'text') return take().text;
      if (kind === 'number') return numberOf(take());
      const truth = accept('true', 'false');
      return truth && truth === 'true';
    },
    nested(read) {
      if (++depth > LIMITS.nesting) {
        throw syntaxFailure(peek(), 'too_deep', `This nests more than ${LIMITS.nesting} levels deep. Simplify it.`);
      }
      const result = read();
      depth--;
      return result;
    },
  };
}

function numberOf(token: Token): Numeric {
  const value = readNumber(token.text);
  if (value === undefined) throw syntaxFailure(token, 'number_too_large', 'This number is too large to hold.');
  // JSON has no negative zero.
  return value || 0;
}

function shown({ kind, text }: Token): string {
  if (kind === 'eof') return 'the end of the file';
  if (kind === 'string') return 'a string';
  if (kind === 'text') return 'a triple-quoted string';
  return kind === 'keyword' ? `the reserved word "${text}"` : `"${text}"`;
}
