import { parse } from 'node:path';
import { type Needs, needsIn } from '#shared/needs';
import { type Checked, diagnosticLine } from './check';

/** The little that the catalog keeps in memory about each program. Its needs are without its dependencies'. */
export type Facts = Needs & {
  format: string;
  name: string;
  version?: string;
  summary: string;
  tags: string[];
  dependencies: string[];
  digest: string;
  /** The first error, when it is not valid. */
  error?: string;
  /** It could not be read for want of Python, so its `error` is no fault of its own. */
  lacksPython?: boolean;
};

export function factsOf({ format, source, digest, description, report }: Checked): Facts {
  if (description) {
    const { name, version, summary, tags, dependencies } = description;
    return { format: format.id, name, version, summary, tags, ...needsIn(description), dependencies, digest };
  }
  const [error = ''] = report.diagnostics.filter(({ severity }) => severity === 'error').map(diagnosticLine);
  return { ...brokenFacts(format.id, source.entry, error), ...(report.name && { name: report.name }), digest };
}

export function brokenFacts(format: string, entry: string, error: string): Facts {
  return { format, name: parse(entry).name, summary: '', tags: [], abilities: [], dependencies: [], digest: '', error };
}
