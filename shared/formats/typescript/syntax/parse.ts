import { type ParserPlugin, parse } from '@babel/parser';
import type { Program } from '@babel/types';
import { revealed } from '../../../text';

export type SyntaxFault = { line: number; column: number; message: string };

/** The tree is absent when the parser could not get past a fault. */
export type Parsed = { program?: Program; faults: SyntaxFault[] };

export const TOO_DEEP = 'The code nests too deeply to be read. Flatten it.';

export const isScript = (path: string): boolean => /\.[cm]?[jt]sx?$/.test(path);

/** Ordinary code has each of its characters looked at a few times. */
const MOST_LOOKS = 30;

/**
 * The parser tries an ambiguous place in each way, so thirty nested `<T>(` would take it hours. It has no limit of
 * its own, but reads everything through `charCodeAt`.
 */
class MeteredText extends String {
  private looksLeft = MOST_LOOKS * (this.length + 1_000);

  override charCodeAt(index: number): number {
    if (this.looksLeft-- < 0) throw new RangeError(TOO_DEEP);
    return super.charCodeAt(index);
  }
}

export function parseScript(path: string, text: string): Parsed {
  const plugins: ParserPlugin[] = ['decorators', 'decoratorAutoAccessors', 'explicitResourceManagement'];
  if (/tsx?$/.test(path)) plugins.push(['typescript', { dts: /\.d\.[cm]?ts$/.test(path) }]);
  if (path.endsWith('x')) plugins.push('jsx');
  try {
    const options = { errorRecovery: true, createImportExpressions: true, allowUndeclaredExports: true };
    const sourceType = /\.c?js$/.test(path) ? 'unambiguous' : 'module';
    const { program, errors } = parse(new MeteredText(text) as unknown as string, { sourceType, plugins, ...options });
    return { program, faults: (errors ?? []).map(toFault) };
  } catch (error) {
    if (error instanceof RangeError) {
      return { faults: [{ line: 1, column: 1, message: TOO_DEEP }] };
    }
    if (error instanceof SyntaxError) return { faults: [toFault(error)] };
    throw error;
  }
}

function toFault({ message, loc }: Error & { loc?: { line: number; column: number } }): SyntaxFault {
  const sentence = message.replace(/\.? \(\d+:\d+\)$/, '').replace(/(?<![?!])$/, '.');
  return { line: loc?.line ?? 1, column: (loc?.column ?? 0) + 1, message: revealed(sentence) };
}
