import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { BUNDLES } from '#shared/formats/typescript/bridge';
import { PACKAGE_FILES } from '#shared/formats/typescript/built';
import type { Image } from './messages';

/** `at name (file:line:column)`, or for a syntax error `at file:line:column`. */
const FRAME = /^ +at (?:(.*) \()?([^()\n]+?):(\d+):(\d+)\)?$/gm;
const FRAME_LINES = /^ +at .+(?:\n +at .+)*/gm;
const MOST_FRAMES = 20;
/** The top level of a file that loads on demand is named as the bundler names modules, with a colon. */
const NO_NAME = /^<anonymous>$|:/;
/** The bundler makes an async function into one that hands its body, which has no name, to this. */
const ASYNC_HELPER = /^__async\d*$/;

export type Locator = (stack: string) => string;

interface Frame {
  name?: string;
  place: string;
}

/** Makes the function that turns a stack of QuickJS into the author's files and lines. Any other frame is left out. */
export function createLocator({ program, tests }: Image): Locator {
  const bundles = new Map([
    [BUNDLES.program as string, program],
    [BUNDLES.tests, tests],
  ]);
  const maps = new Map<string, TraceMap>();

  function placeOf(bundle: string, line: number, column: number): string | undefined {
    const text = bundles.get(bundle)?.map;
    if (!text) return undefined;
    const map = maps.get(bundle) ?? new TraceMap(text);
    maps.set(bundle, map);
    const found = originalPositionFor(map, { line, column: Math.max(column - 1, 0) });
    return found.source === null ? undefined : `${found.source}:${found.line}:${found.column + 1}`;
  }

  function framesOf(stack: string): Frame[] {
    const frames: Frame[] = [];
    let callee = '';
    for (const [, written = '', bundle = '', line, column] of stack.matchAll(FRAME)) {
      const name = NO_NAME.test(written) ? undefined : written;
      const place = placeOf(bundle, Number(line), Number(column));
      const body = ASYNC_HELPER.test(callee) && frames.at(-1);
      if (body) body.name ??= name;
      else if (place) frames.push({ name, place });
      callee = written;
    }
    return frames;
  }

  return (stack) => {
    const frames = framesOf(stack)
      .map(({ name, place }) => `    at ${name ? `${name} (${place})` : place}`)
      .filter((frame, index, all) => frame !== all[index - 1]);
    if (frames.length <= MOST_FRAMES) return frames.join('\n');
    // However deep a package goes, the author's own line is what matters.
    const own = frames.slice(MOST_FRAMES).find((frame) => !frame.includes(PACKAGE_FILES)) ?? [];
    return frames.slice(0, MOST_FRAMES).concat('    …', own).join('\n');
  };
}

const namesBundle = (text: string): boolean => Object.values(BUNDLES).some((bundle) => text.includes(`(${bundle}:`));

/** For what a program prints, since it is QuickJS that writes an error's `stack`. */
export const withLocatedStacks = (text: string, locate: Locator): string =>
  namesBundle(text) ? text.replace(FRAME_LINES, (stack) => (namesBundle(stack) ? locate(stack) : stack)) : text;
