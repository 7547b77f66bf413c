import { Disc } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { GateResult } from '#shared/contract/authoring';
import type { RecordingFailure } from '#shared/contract/recordings';
import type { FailureRecord } from '#shared/failure';
import { isJsonObject } from '#shared/json';
import { Button } from '../../ui/Button';
import { ConfirmDialog } from '../../ui/Dialog';
import { Diff, FileChanges, withoutFileNames } from '../../ui/Diff';
import { formatCount } from '../../ui/format';
import { Notice } from '../../ui/Notice';

/** What can be done about a recorded test where its program is open in the editor. */
export type RecordingActions = { open(file: string, line: number): void; recordAgain(): Promise<unknown> };

export const failedRecordingsOf = ({ data }: FailureRecord): RecordingFailure[] =>
  isJsonObject(data) && Array.isArray(data.recordings) ? (data.recordings as RecordingFailure[]) : [];

type FailedRecordingsProps = { failures: RecordingFailure[]; actions?: RecordingActions };

export function FailedRecordings({ failures, actions }: FailedRecordingsProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const action = actions && failures.some(({ damaged }) => !damaged) && (
    <Button size="sm" icon={Disc} onClick={() => setAsking(true)}>
      Record again…
    </Button>
  );
  return (
    <>
      <Notice tone="danger" title={`${formatCount(failures.length, 'recorded test')} failed.`} action={action} />
      {failures.map(({ file, line, summary, patch }) => (
        <section key={file} aria-label={file} className="space-y-1.5">
          <p className="flex flex-wrap items-baseline justify-between gap-x-3 px-0.5 wrap-anywhere">
            {summary}
            <button
              type="button"
              disabled={!actions}
              className="rounded-sm text-left font-mono text-faint text-xs enabled:hover:text-fg"
              onClick={() => actions?.open(file, line)}
            >
              {file}:{line}
            </button>
          </p>
          {patch && <Diff patch={withoutFileNames(patch)} />}
        </section>
      ))}
      {isAsking && actions && (
        <ConfirmDialog
          grants
          title="Record again?"
          description="Do this if you meant the change. The program runs on a throwaway copy of its folder, and asks the real model whatever is new, which costs money. Nothing outside is changed."
          action="Record again"
          onConfirm={actions.recordAgain}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

export function UpdatedRecordings({ updated = [] }: Pick<GateResult, 'updated'>): ReactNode {
  if (updated.length === 0) return null;
  return <FileChanges changes={updated.map(({ file, patch }) => ({ path: file, change: 'changed', patch }))} />;
}
