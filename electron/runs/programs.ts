import { type Ability, orderAbilities } from '#shared/abilities';
import { Failure } from '#shared/failure';
import type { Description, Format, Snapshot } from '#shared/formats/format';
import type { Json } from '#shared/json';
import { describeIssues, schemaIssues } from '#shared/schema';
import type { Formats } from '../formats';
import { closureOf } from './store/snapshots';
import { withinLimits } from './values';

const REMEMBERED = 32;

/** A snapshot that is ready to be driven. */
export interface LoadedProgram {
  snapshot: Snapshot;
  format: Format;
  definition: unknown;
  description: Description;
}

export interface Programs {
  /** Always from the snapshot's own bytes, by the rules for old revisions: what has started can be finished. */
  load(snapshot: Snapshot): Promise<LoadedProgram>;
  /** Its own and its dependencies'. */
  abilitiesOf(snapshot: Snapshot): Promise<Ability[]>;
}

export function createPrograms(formats: Formats): Programs {
  const definitions = new Map<string, Promise<unknown>>();

  function definitionOf(format: Format, snapshot: Snapshot): Promise<unknown> {
    const key = JSON.stringify([format.id, snapshot.source.entry, snapshot.digest]);
    const definition = definitions.get(key) ?? parse(format, snapshot);
    definitions.delete(key);
    definitions.set(key, definition);
    definition.catch(() => definitions.delete(key));
    for (const oldest of [...definitions.keys()].slice(0, -REMEMBERED)) definitions.delete(oldest);
    return definition;
  }

  async function load(snapshot: Snapshot): Promise<LoadedProgram> {
    const format = formats.get(snapshot.format);
    const definition = await definitionOf(format, snapshot);
    return { snapshot, format, definition, description: format.describe(definition) };
  }

  return {
    load,
    async abilitiesOf(snapshot) {
      const programs = await Promise.all(closureOf(snapshot).map(load));
      return orderAbilities(programs.flatMap(({ description }) => description.abilities));
    },
  };
}

async function parse(format: Format, { name, source }: Snapshot): Promise<unknown> {
  const { definition, diagnostics } = await format.validate(source, { historical: true });
  if (definition !== undefined) return definition;
  const trace = diagnostics
    .map(({ file, line, column, message }) => `${file}:${line}:${column}: ${message}`)
    .join('\n');
  throw new Failure('invalid_program', `The pinned snapshot of "${name}" is not valid.`, { trace });
}

/** The input as the program will get it. Throws when the program refuses it. */
export function admitInput({ format, definition, description }: LoadedProgram, given: Json): Json {
  // Checked first too, since adapting may walk the value.
  const bounded = withinLimits(given, 'The input');
  const input = format.adaptInput ? withinLimits(format.adaptInput(bounded, definition), 'The input') : bounded;
  const issues = schemaIssues(description.inputSchema, input);
  if (issues.length === 0) return input;
  const message = `"${description.name}" refuses this input. ${describeIssues(issues)}`;
  throw new Failure('invalid_input', message, { data: issues });
}
