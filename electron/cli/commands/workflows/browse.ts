import { existsSync, realpathSync } from 'node:fs';
import type { ProgramSummary, WorkingCopy } from '#shared/contract/catalog';
import { packagesInWords, withAddress } from '#shared/needs';
import { PROGRAM_KEYS, searchWords } from '#shared/search';
import { typedPath } from '../../../base/paths';
import type { Entry } from '../../../catalog/entries/entries';
import type { View } from '../../../catalog/entries/view';
import { diagnosticLine } from '../../../catalog/reading/check';
import type { Host } from '../../../host';
import type { Reply, Session } from '../../session';
import { table } from '../../table';
import { inputFields } from './input-fields';

const SUMMARY_WIDTH = 72;

/** One line that cannot steer the terminal, whatever a program's author wrote. */
export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** The program whose folder or file this is, which is how twins are told apart. */
export function entryAtPath({ entries }: View, typed: string): Entry | undefined {
  const path = existsSync(typedPath(typed)) ? realpathSync(typedPath(typed)) : typedPath(typed);
  return entries.find((entry) => entry.path === path || entry.workingCopy === path);
}

function programJson({ obstacle, rivals: _rivals, copiesIn: _copiesIn, ...program }: ProgramSummary): object {
  return {
    ...program,
    ...(obstacle && { reason: obstacle.message, reason_code: obstacle.code, remedy: obstacle.remedy }),
    ...(obstacle?.missing && { missing: obstacle.missing }),
  };
}

const workingCopyJson = ({ gainedConnections, gainedPackages, ...copy }: WorkingCopy): object => ({
  ...copy,
  gained_connections: gainedConnections,
  gained_packages: gainedPackages,
});

const stateOf = ({ obstacle, revision, tested }: ProgramSummary): string =>
  obstacle?.code.replace('_', ' ').replace('setup', 'set-up') ??
  (revision ? `published${tested ? '' : ', untested'}` : 'usable');

export function programTable(programs: ProgramSummary[]): string {
  const rows = programs.map((program) => {
    const { reference, path, favorite, format, source, obstacle, summary } = program;
    const note = oneLine(obstacle?.code === 'invalid' ? obstacle.message : summary);
    const shortened = note.length > SUMMARY_WIDTH ? `${note.slice(0, SUMMARY_WIDTH - 1)}…` : note;
    return [
      `${reference}${favorite ? ' ★' : ''}`,
      format,
      source.label,
      stateOf(program),
      [...program.abilities, ...(program.connections ?? []).map((name) => `connection:${name}`)].join(','),
      (obstacle?.code !== 'invalid' && path) || shortened,
    ].map(oneLine);
  });
  const waits = programs.some(({ obstacle }) => obstacle?.code === 'unauthorized' || obstacle?.code === 'widened');
  const setUp = new Set(programs.flatMap(({ obstacle }) => obstacle?.missing ?? []).map(({ command }) => command));
  return [
    table([['NAME', 'FORMAT', 'SOURCE', 'STATE', 'ABILITIES', 'SUMMARY'], ...rows]),
    ...(waits ? ['To authorize one: repertoire sources authorize NAME'] : []),
    ...[...setUp].map((command) => `To set up: ${oneLine(command)}`),
  ].join('\n');
}

/** Where these programs' connections lead and which packages they use, for a person deciding whether to trust them. */
export async function trustLines({ connections }: Host, programs: ProgramSummary[]): Promise<string[]> {
  const named = new Set(programs.flatMap((program) => program.connections ?? []));
  const known = (await connections.list()).filter(({ name }) => named.has(name));
  return [
    ...known.map(({ name, url }) => `The connection ${name} is ${url}`),
    ...programs.flatMap(({ name, packages }) => (packages ? oneLine(`${name} uses ${packagesInWords(packages)}`) : [])),
  ];
}

export async function list(session: Session, query: string): Promise<Reply> {
  const { revision, programs: all, error } = await (await session.host()).catalog.list();
  if (error) session.progress(`${error}\nIts programs are listed as they were last seen.\n`);
  const words = searchWords(query);
  const programs = all.filter((program) =>
    words.every((word) => PROGRAM_KEYS.some((key) => key(program).includes(word))),
  );
  const text = programs.length === 0 && words.length > 0 ? `No program matches ${query}.` : programTable(programs);
  return { json: { revision, programs: programs.map(programJson), error }, text };
}

export async function show({ catalog, authoring, connections }: Host, reference: string): Promise<Reply> {
  const view = await catalog.settled();
  const atPath = view.names.has(reference) ? undefined : entryAtPath(view, reference);
  const target = await catalog.find(atPath?.id ?? reference);
  const { description, diagnostics, digest, files, workingCopy, ...program } = await catalog.detail(target);
  const { publication } = target;
  const pins = Object.entries(publication?.pins ?? {}).map(([name, pin]) => `${name} at ${pin.slice(0, 12)}`);
  const versions = [...new Set(target.entry.publications.flatMap(({ version }) => version ?? []))];
  const json = {
    ...programJson(program),
    version: description?.version,
    versions,
    digest:
      publication?.contentHash ??
      (await catalog.check(target).then(
        ({ report }) => report.digest,
        () => digest,
      )),
    content_digest: digest,
    provenance: publication?.provenance ?? target.entry.path,
    published_at: publication && new Date(publication.publishedAt).toISOString(),
    dependencies: description?.dependencies,
    pins: publication?.pins,
    input_schema: description?.inputSchema,
    working_copy: workingCopy && workingCopyJson(workingCopy),
    files,
    diagnostics,
  };
  // A working copy that is no longer a program has no origin to be behind.
  const isBehind = workingCopy?.differs && (await authoring.workspace(workingCopy).catch(() => undefined))?.behind;
  const drift = isBehind ? ' (behind; see: repertoire workflows update)' : ' (changed since)';
  const addresses = await connections.list();
  const facts = Object.entries({
    'Run as': program.reference === program.name ? undefined : program.reference,
    Format: program.format,
    Version: json.version,
    State: program.obstacle ? `${program.obstacle.message} ${program.obstacle.remedy}` : stateOf(program),
    Abilities: program.abilities.join(', ') || 'none',
    Connections: program.connections?.map((name) => withAddress(name, addresses)).join(', '),
    Packages: program.packages?.join(', '),
    'MCP servers': program.servers?.join(', '),
    Tags: program.tags.join(', '),
    Calls: (publication ? pins : description?.dependencies)?.join(', '),
    Revision: program.revision,
    Published: json.published_at,
    Digest: json.digest,
    From: json.provenance,
    'Working copy': publication && workingCopy && `${workingCopy.path}${workingCopy.differs ? drift : ''}`,
  }).flatMap(([label, value]) => (value ? [[label, oneLine(value)]] : []));
  const heading = [program.name, program.summary].filter(Boolean).map(oneLine).join(': ');
  const fields = inputFields(description?.inputSchema).map((row) => row.map(oneLine));
  const input = fields.length > 0 ? ['', table([['INPUT', 'TYPE', '', ''], ...fields])] : [];
  return {
    json,
    text: [heading, '', table(facts), ...input, ...diagnostics.map(diagnosticLine).map(oneLine)].join('\n'),
  };
}

export async function favorite({ catalog }: Host, reference: string, isFavorite: boolean): Promise<Reply> {
  // A program that is gone can still be taken off the favorites.
  const name = isFavorite
    ? (await catalog.settled()).summarize((await catalog.find(reference)).entry).reference
    : reference;
  await catalog.favorite({ name, favorite: isFavorite });
  return {
    json: { ok: true, name, favorite: isFavorite },
    text: `${name} is ${isFavorite ? 'a' : 'no longer a'} favorite.`,
  };
}
