import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { BUNDLES } from '#shared/formats/typescript/bridge';
import { PACKAGE_FILES } from '#shared/formats/typescript/built';
import type { Image } from './messages';

/** `at name (file:line:column)`, or for a syntax error `at file:line:column`. */
const FRAME = /^\s+at (?:(.*) \()?([^()]+?):(\d+):(\d+)\)?$/gm;
const MOST_FRAMES = 20;

/** Makes the function that turns a stack of QuickJS into the author's files and lines. Any other frame is left out. */
export function createLocator({ program, tests }: Image): (stack: string) => string {
  const bundles = new Map([
    [BUNDLES.program as string, program],
    [BUNDLES.tests, tests],
  ]);
  const maps = new Map<string, TraceMap>();

  function locate([, name, bundle = '', line, column]: RegExpExecArray): string[] {
    const text = bundles.get(bundle)?.map;
    if (!text) return [];
    const map = maps.get(bundle) ?? new TraceMap(text);
    maps.set(bundle, map);
    const found = originalPositionFor(map, { line: Number(line), column: Math.max(Number(column) - 1, 0) });
    if (found.source === null) return [];
    const place = `${found.source}:${found.line}:${found.column + 1}`;
    return [name && name !== '<anonymous>' ? `${name} (${place})` : place];
  }

  return (stack) => {
    const frames = [...stack.matchAll(FRAME)].flatMap(locate).filter((frame, index, all) => frame !== all[index - 1]);
    // However deep a package goes, the author's own line is what matters.
    const own = frames.findIndex((frame, index) => index >= MOST_FRAMES && !frame.includes(PACKAGE_FILES));
    const shown = frames.slice(0, MOST_FRAMES).map((frame) => `    at ${frame}`);
    if (frames.length > MOST_FRAMES) shown.push('    …', ...(own === -1 ? [] : [`    at ${frames[own]}`]));
    return shown.join('\n');
  };
}
