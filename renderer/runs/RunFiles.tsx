import { type ReactNode, useMemo } from 'react';
import type { Run } from '#shared/contract/runs';
import type { FileSource } from '#shared/contract/transfers';
import { type FileValue, filesIn } from '#shared/files';
import { revealed } from '#shared/text';
import { fileAt, imagesIn } from '../ui/files/addresses';
import { Files } from '../ui/files/Files';
import { FileChips } from '../ui/files/StoredFile';
import { labelOf } from '../ui/files/source';
import { Section } from '../ui/Page';

/** Every file that the run's Markdown may name. What it made comes before a namesake that it was given. */
export function useRunFiles({ id, files, artifacts, input }: Run): FileSource[] {
  return useMemo(
    () => [...files, ...artifacts.map(({ path }) => ({ run: id, path })), ...filesIn(input)],
    [id, files, artifacts, input],
  );
}

const keyOf = ({ $file, name }: FileValue): string => $file + name;

/** Those that its result does not show: files that it sent, and files that it wrote or deleted in its working folder. */
export function OtherFiles({ run }: { run: Run }): ReactNode {
  const { id, files, artifacts, deleted = [], changedMore, output = null, report } = run;
  const { stored, pictured } = useMemo(() => {
    const shown = files.length > 0 ? (report ?? output) : null;
    const inResult = new Set(filesIn(shown).map(keyOf));
    return {
      stored: files.filter((file) => !inResult.has(keyOf(file))),
      pictured: imagesIn(shown)
        .flatMap((address) => fileAt(address, files) ?? [])
        .map(keyOf),
    };
  }, [files, output, report]);
  const inFolder = artifacts.map(({ path }) => ({ run: id, path }));
  // A file that was sent is in both lists. It is shown once, as it was then, and its place gives it an Open button.
  const placeOf = (file: FileValue): FileSource | undefined => {
    const [only, ...others] = inFolder.filter((place) => labelOf(place).name === file.name);
    return others.length === 0 ? only : undefined;
  };
  const places = stored.map(placeOf);
  const sent = stored.map((file, index) => ({ ...places[index], ...file }));
  const written = inFolder.filter((place) => !places.includes(place));
  if (stored.length + written.length + deleted.length === 0 && !changedMore) return null;
  return (
    <Section title="Files">
      <div className="space-y-2">
        {stored.length > 0 && <Files files={sent} isShown={(file) => pictured.includes(keyOf(file))} />}
        {written.length > 0 && <FileChips sources={written} />}
        {deleted.length > 0 && <Deleted paths={deleted} folder={run.workdir} />}
        {changedMore && <p className="text-faint text-xs">Its commands changed more files. Changes has them all.</p>}
      </div>
    </Section>
  );
}

const NAMED_DELETIONS = 8;

function Deleted({ paths, folder }: { paths: string[]; folder: string }): ReactNode {
  const names = paths.slice(0, NAMED_DELETIONS).map((path) => path.slice(folder.length).replace(/^[\\/]/, ''));
  return (
    <p className="text-muted text-xs wrap-anywhere">
      Deleted <span className="font-mono">{revealed(names.join(', '))}</span>
      {paths.length > names.length && ` and ${paths.length - names.length} more`}
    </p>
  );
}
