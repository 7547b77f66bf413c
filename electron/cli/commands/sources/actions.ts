import { existsSync, realpathSync } from 'node:fs';
import { isInSource } from '#shared/contract/catalog';
import type { Source } from '#shared/contract/sources';
import { Failure } from '#shared/failure';
import { typedPath } from '../../../base/paths';
import type { Host } from '../../../host';
import type { Reply } from '../../session';
import { table } from '../../table';
import { oneLine, programTable, trustLines } from '../workflows/browse';
import { authorizeAllOf } from './trust';

export function sourceJson({ programCount, ...source }: Source): object {
  return { ...source, program_count: programCount };
}

/** By folder, id, URL or label. The folder may be gone. */
export async function findSource({ sources }: Host, typed: string): Promise<Source> {
  const folder = existsSync(typedPath(typed)) ? realpathSync(typedPath(typed)) : typedPath(typed);
  const all = await sources.list();
  const exact = all.filter(({ id, path, url }) => path === folder || id === typed || url === typed);
  const [source, other] = exact.length > 0 ? exact : all.filter(({ label }) => label === typed);
  if (!source) throw new Failure('not_found', `${typed} is not a bound source. See: repertoire sources list`);
  if (other) throw new Failure('ambiguous', `Several sources are called ${typed}. Give the folder or the id.`);
  return source;
}

export async function list({ sources }: Host): Promise<Reply> {
  const all = await sources.list();
  const rows = all.map(({ id, label, path, url, missing, programCount }) =>
    [id, label, missing ? 'missing' : String(programCount), url ?? path].map(oneLine),
  );
  const text =
    all.length > 0
      ? table([['ID', 'NAME', 'PROGRAMS', 'FROM'], ...rows])
      : 'No checkout is bound. See: repertoire sources bind --help';
  return { json: { sources: all.map(sourceJson) }, text };
}

/** Shows a source's programs, having first authorized the valid ones that nobody has revoked, when asked to. */
export async function present(host: Host, source: Source, { authorize }: { authorize?: boolean } = {}): Promise<Reply> {
  if (authorize) await authorizeAllOf(host, source);
  const { programs: all, error } = await host.catalog.list();
  const programs = all.filter((program) => isInSource(program, source.id));
  const lines = [
    `${source.label} (${source.url ?? source.path})`,
    programs.length > 0 ? programTable(programs) : 'It holds no programs yet.',
    ...(await trustLines(host, programs)),
    error,
  ];
  const json = {
    ok: true,
    source: sourceJson(source),
    programs: programs.map(({ id, name, usable }) => ({ id, name, usable })),
  };
  return { json, text: lines.filter(Boolean).join('\n') };
}

export async function relocate(host: Host, typed: string, path: string): Promise<Reply> {
  const { id } = await findSource(host, typed);
  return present(host, await host.sources.relocate({ id, path }));
}
