import { LRUCache } from 'lru-cache';
import { Failure } from '#shared/failure';
import type { Format, Snapshot } from '#shared/formats/format';
import type { Programs } from '#shared/formats/loaded';
import { authoredPart } from '../catalog/reading/check';
import type { Formats } from '../formats';
import { BUILT_IN, type BuiltIn } from './built-in';

const REMEMBERED = 32;

/** Loads always from a snapshot's own bytes, by the rules for old revisions: what has started can be finished. */
export function createPrograms(formats: Formats, builtIns: readonly BuiltIn[] = []): Programs {
  const definitions = new LRUCache<string, Promise<unknown>, Snapshot>({
    max: REMEMBERED,
    memoMethod(key, _stale, { context: snapshot }) {
      const definition = parse(formats.get(snapshot.format), snapshot);
      definition.catch(() => definitions.delete(key));
      return definition;
    },
  });
  return {
    async load(snapshot) {
      const builtIn = snapshot.format === BUILT_IN && builtIns.find((each) => each.snapshot.name === snapshot.name);
      if (builtIn) return builtIn;
      const driver = formats.get(snapshot.format);
      const definition = await definitions.memo(`${snapshot.format} ${snapshot.digest}`, { context: snapshot });
      return { snapshot, driver, definition, description: driver.describe(definition) };
    },
  };
}

async function parse(format: Format, { name, source }: Snapshot): Promise<unknown> {
  const { definition, diagnostics } = await format.validate(authoredPart({ format, source }), { historical: true });
  if (definition !== undefined) return definition;
  const trace = diagnostics
    .map(({ file, line, column, message }) => `${file}:${line}:${column}: ${message}`)
    .join('\n');
  throw new Failure('invalid_program', `The pinned snapshot of "${name}" is not valid.`, { trace });
}
