import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Change, ChangeDiff, PathState } from '#shared/contract/changes';
import { formatBytes } from '#shared/format-bytes';
import { revealed } from '#shared/text';
import { useFile } from '../../api/files';
import { withoutFileNames } from '../../ui/Diff';
import { Patch } from '../../ui/diff/Patch';
import { extensionOf, isPicture } from '../../ui/files/kinds';
import { Picture } from '../../ui/files/Picture';
import { ErrorNotice } from '../../ui/Notice';
import { Loading } from '../../ui/States';
import { useChangeDiff } from './queries';

type Props = { runId: string; change: Change };

const OMISSIONS: Record<NonNullable<ChangeDiff['omitted']>, string> = {
  binary: 'Binary file',
  large: 'Too large to show',
  no_copy: 'No copy was kept',
};

const fileOf = (state?: PathState): Extract<PathState, { kind: 'file' }> | undefined =>
  state?.kind === 'file' ? state : undefined;

export function ChangeBody({ runId, change }: Props): ReactNode {
  const facts = factsOf(change);
  const hasContent = fileOf(change.before)?.digest !== fileOf(change.after)?.digest;
  return (
    <>
      {facts.length > 0 && <Remark>{facts.join(' ')}</Remark>}
      {hasContent && <Content runId={runId} change={change} />}
    </>
  );
}

function Remark({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="flex flex-wrap items-center gap-x-1.5 px-3 py-2.5 text-muted text-xs wrap-anywhere">{children}</p>
  );
}

const nameOf = (state: PathState): string =>
  state.kind === 'link' ? `a link to ${revealed(state.target)}` : `a ${state.kind}`;

/** What a diff of the content would not show. */
function factsOf({ change, before, after }: Change): string[] {
  if (!before || !after) {
    const only = (before ?? after) as PathState;
    return only.kind === 'file' ? [] : [`${before ? 'Deleted' : 'Made'} ${nameOf(only)}.`];
  }
  const facts = change === 'moved' ? ['Moved with no change to its content.'] : [];
  if (nameOf(before) !== nameOf(after)) facts.push(`It was ${nameOf(before)}, and became ${nameOf(after)}.`);
  else if ('mode' in before && 'mode' in after && before.mode !== after.mode) {
    facts.push(`Its permissions changed from ${before.mode.toString(8)} to ${after.mode.toString(8)}.`);
  }
  return facts;
}

function Content({ runId, change }: Props): ReactNode {
  const { data, error } = useChangeDiff(runId, change);
  if (error) return <ErrorNotice error={error} className="m-3" />;
  if (!data) return <Loading />;
  const [before, after] = [fileOf(change.before), fileOf(change.after)];
  if (!data.omitted) {
    if (data.patch?.includes('\n@@ '))
      return <Patch patch={withoutFileNames(data.patch)} language={extensionOf(change.path)} />;
    return <Remark>{before && after ? 'Only a secret changed, which is not shown.' : 'Empty file'}</Remark>;
  }
  const size = Math.max(before?.size ?? 0, after?.size ?? 0);
  if (data.omitted === 'binary' && isPicture({ name: change.path, size })) {
    return (
      <div className="flex justify-center gap-4 bg-sunken p-4">
        {before && (
          <Side runId={runId} path={change.path} digest={before.digest} label={after ? 'Before' : 'Deleted'} />
        )}
        {after && <Side runId={runId} path={change.path} digest={after.digest} label={before ? 'After' : 'Added'} />}
      </div>
    );
  }
  return (
    <Remark>
      <span>{OMISSIONS[data.omitted]}</span>·{before && <span>{formatBytes(before.size)}</span>}
      {before && after && <ArrowRight role="img" aria-label="now" className="size-3" />}
      {after && <span>{formatBytes(after.size)}</span>}
    </Remark>
  );
}

function Side({ runId, path, digest, label }: Record<'runId' | 'path' | 'digest' | 'label', string>): ReactNode {
  const { data: file, error } = useFile({ changedBy: runId, path, digest });
  if (!file) return error ? <ErrorNotice error={error} /> : <Loading />;
  return (
    <figure className="flex min-w-0 flex-1 flex-col items-center justify-end gap-2">
      <Picture file={file} alt={`${label}: ${file.name}`} className="max-h-64 max-w-full rounded-md border" />
      <figcaption className="text-faint text-xs">
        {label} · {formatBytes(file.size)}
      </figcaption>
    </figure>
  );
}
