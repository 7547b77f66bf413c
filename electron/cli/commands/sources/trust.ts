import { join, relative, sep } from 'node:path';
import { gainOf } from '#shared/contract/catalog';
import type { Source } from '#shared/contract/sources';
import { Failure } from '#shared/failure';
import { accessInWords } from '#shared/needs';
import { isWithin, typedPath } from '../../../base/paths';
import type { AuthorizationRecord } from '../../../catalog/authorizations';
import { type Entry, isStarter } from '../../../catalog/entries/entries';
import { isWhole, takingStarterName, wouldTakeStarterName } from '../../../catalog/entries/namesakes';
import type { View } from '../../../catalog/entries/view';
import { idOf, PUBLISHED } from '../../../catalog/records';
import { scopePrefix } from '../../../catalog/scanning/scopes';
import type { Host } from '../../../host';
import { confirm } from '../../confirm';
import type { Reply } from '../../session';
import { entryAtPath, oneLine, programTable, trustLines } from '../workflows/browse';

/** Narrows to those that pass, unless none does. */
function preferring(entries: Entry[], passes: (entry: Entry) => unknown): Entry[] {
  const passing = entries.filter(passes);
  return passing.length > 0 ? passing : entries;
}

/** The programs that a name, a path or an id can mean. A starter is meant only when nothing else is. */
function candidates(view: View, typed: string): Entry[] {
  const named = view.names.get(typed);
  if (named) return preferring(named, (entry) => !isStarter(entry));
  const exact = view.entries.find(({ id }) => id === typed) ?? entryAtPath(view, typed);
  return exact ? [exact] : [];
}

function only(typed: string, entries: Entry[]): Entry | undefined {
  if (entries.length < 2) return entries[0];
  const paths = entries.map(({ path }) => `\n  ${oneLine(path)}`).join('');
  throw new Failure('ambiguous', `The name ${typed} is ambiguous. Give the path of the one that you mean:${paths}`);
}

async function tableOf(host: Host, ids: string[]): Promise<string[]> {
  const programs = (await host.catalog.list()).programs.filter(({ id }) => ids.includes(id));
  return programs.length > 0 ? [programTable(programs), ...(await trustLines(host, programs))] : [];
}

export async function authorize(host: Host, typed: string[], { yes }: { yes?: boolean }): Promise<Reply> {
  const view = await host.catalog.settled();
  // A namesake does not stand in the way of a program that was authorized, and now asks for more.
  const isWidened = ({ obstacle }: Entry): boolean => obstacle?.code === 'widened';
  const meant = typed.map((one) => only(one, preferring(preferring(candidates(view, one), isWhole), isWidened)));
  const entries = meant.filter((entry) => entry !== undefined);
  for (const entry of yes ? [] : entries.filter((one) => isWhole(one) && wouldTakeStarterName(view.names, one))) {
    const warning = takingStarterName(entry.facts.name);
    if (await confirm(`${warning}\nTake the name?`)) continue;
    throw new Failure('starter_name', `Nothing was authorized. ${warning} To agree, add --yes.`);
  }
  const gains = await Promise.all(entries.map((entry) => gainLines(host, entry)));
  const programIds = typed.map((one, index) => meant[index]?.id ?? one);
  await host.sources.authorize({ programIds, takeStarterNames: true });
  const lines = [...(await tableOf(host, programIds)), ...gains.flat()];
  return { json: { ok: true, authorized: programIds }, text: lines.join('\n') };
}

/** The table shows a publication's abilities, and its working copy is granted more. */
async function gainLines({ catalog, connections }: Host, entry: Entry): Promise<string[]> {
  const [publication] = entry.publications;
  const gain = publication && gainOf((await catalog.detail({ entry, publication })).workingCopy ?? {});
  if (!gain) return [];
  return [`The working copy of ${entry.facts.name} may now also use: ${accessInWords(gain, await connections.list())}`];
}

/** Leaves out what is invalid or revoked, and what would take a starter's name. */
export async function authorizeAllOf({ catalog, sources }: Host, source: Source): Promise<void> {
  const { entries, names } = await catalog.settled();
  const offered = entries
    .filter((entry) => entry.source.id === source.id && entry.facts.error === undefined && entry.authorization !== null)
    .filter((entry) => !wouldTakeStarterName(names, entry));
  await sources.authorize({ programIds: offered.map(({ id }) => id) });
}

/** The id that a program at this path has or had, when the path lies in a source. */
function idAtPath(sources: Source[], typed: string): string | undefined {
  const path = typedPath(typed);
  const scopeOf = (source: Source): string => join(source.path, scopePrefix(source.path));
  const source = sources.find((each) => isWithin(scopeOf(each), path));
  return source && idOf({ scope: source.id, path: relative(scopeOf(source), path).replaceAll(sep, '/') });
}

/** A name or a path also means the programs that were authorized under it and whose files are absent. */
export async function revoke(host: Host, typed: string[]): Promise<Reply> {
  const view = await host.catalog.settled();
  const sources = await host.sources.list();
  const allAbsent = await host.catalog.absent();
  const absentAs = (one: string): AuthorizationRecord[] =>
    allAbsent.filter(
      (record) => record.name === one || (!view.names.has(one) && idOf(record) === idAtPath(sources, one)),
    );
  const absent = typed.flatMap(absentAs);
  const programIds = typed.flatMap((one) => {
    const listed = candidates(view, one);
    const authorized = listed.filter((entry) => entry.authorization && !isStarter(entry));
    if (authorized.length > 0) return only(one, preferring(authorized, isWhole))?.id ?? [];
    if (absentAs(one).length > 0 && (listed.length !== 1 || listed.some(isStarter))) return [];
    return only(one, preferring(listed, isWhole))?.id ?? one;
  });
  const absentNames = typed.filter((one) => absent.some(({ name }) => name === one));
  const absentIds = absent.filter(({ name }) => !absentNames.includes(name)).map(idOf);
  await host.sources.revoke({ programIds: [...programIds, ...absentIds], absentNames });
  const notes = absent.map(({ scope, name, path }) =>
    oneLine(
      `${name} is revoked ${scope === PUBLISHED.id ? 'while it is unpublished' : `at ${path}, where its files are absent`}.`,
    ),
  );
  const revoked = [...new Set([...programIds, ...absent.map(idOf)])];
  return { json: { ok: true, revoked }, text: [...(await tableOf(host, programIds)), ...notes].join('\n') };
}
