import { FileDiff, Redo2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { CHANGE_KINDS, type ChangesSummary, type LineCounts } from '#shared/contract/changes';
import { revealed } from '#shared/text';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { formatCount } from '../../ui/format';
import { Notice } from '../../ui/Notice';
import { EmptyState, Loaded } from '../../ui/States';
import type { Tab } from '../../ui/Tabs';
import { openTab } from '../selection';
import { ChangeBrowser } from './ChangeBrowser';
import { Lines } from './ChangeMarks';
import { totalOf, useChanges, useChangesSummary, useLineCounts } from './queries';
import { UndoDialog } from './UndoDialog';
import { type Undoing, useUndoing } from './undoing';

export const CHANGES_TAB = 'changes';

/** A run that touched its folder has the tab. So has any run whose address names it. */
export function useChangesTab(runId: string, isOpen: boolean): Tab | undefined {
  const query = useChangesSummary(runId);
  const total = query.data ? totalOf(query.data) : 0;
  if (!isOpen && total === 0 && !query.data?.gaps.length) return undefined;
  return {
    id: CHANGES_TAB,
    label: (
      <>
        Changes {total > 0 && <span className="font-normal text-faint tabular-nums">{total.toLocaleString('en')}</span>}
      </>
    ),
    content: <Loaded query={query}>{(summary) => <Changes key={runId} runId={runId} summary={summary} />}</Loaded>,
  };
}

type Props = { runId: string; summary: ChangesSummary };

function Changes({ runId, summary }: Props): ReactNode {
  const { version, gaps, refusal } = summary;
  const changes = useChanges(runId, version);
  const lines = useLineCounts(runId, version);
  const undoing = useUndoing(runId, !refusal);
  const unrecorded = gaps.map(revealed);
  if (totalOf(summary) === 0) {
    return (
      <EmptyState icon={FileDiff} title={gaps.length > 0 ? 'No changes were recorded' : 'No changes'}>
        {unrecorded.join(' ') || 'This run has left its folder as it found it.'}
      </EmptyState>
    );
  }
  return (
    <div className="@container flex h-full flex-col">
      <div className="shrink-0 space-y-2.5 border-b py-2.5 pr-4 pl-5">
        <Heading summary={summary} lines={lines} undoing={undoing} />
        {gaps.length > 0 && (
          <Notice className="max-h-28 overflow-y-auto">
            {unrecorded.map((gap) => (
              <p key={gap}>{gap}</p>
            ))}
          </Notice>
        )}
      </div>
      <Loaded query={changes}>
        {(loaded) => <ChangeBrowser runId={runId} changes={loaded} lines={lines} undoing={undoing} />}
      </Loaded>
      {undoing.asked && (
        <UndoDialog
          {...{ runId, version }}
          order={undoing.asked}
          carryOut={undoing.carryOut}
          onClose={() => undoing.ask()}
        />
      )}
    </div>
  );
}

function Heading({
  summary,
  lines,
  undoing,
}: {
  summary: ChangesSummary;
  lines?: Map<string, LineCounts>;
  undoing: Undoing;
}): ReactNode {
  const { counts, states, earlierRuns, refusal } = summary;
  const { made, undone, interrupted } = states;
  const total = totalOf(summary);
  const sum = (side: keyof LineCounts): number =>
    [...(lines?.values() ?? [])].reduce((all, each) => all + each[side], 0);
  const kinds = CHANGE_KINDS.filter((kind) => counts[kind] > 0);
  const earlier = earlierRuns.at(-1);
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
      <div className="min-w-0 flex-1 basis-56">
        <div className="flex items-center gap-2.5">
          <h2 className="font-medium">{formatCount(total, 'change')}</h2>
          <Lines counts={{ added: sum('added'), removed: sum('removed') }} />
          {undone > 0 && <Badge icon={Undo2}>{undone === total ? 'All' : undone.toLocaleString('en')} undone</Badge>}
          {interrupted > 0 && <Badge tone="warning">{interrupted.toLocaleString('en')} interrupted</Badge>}
        </div>
        <p className="text-faint text-xs">
          {kinds.map((kind) => `${counts[kind].toLocaleString('en')} ${kind}`).join(' · ')}
          {earlier && (
            <>
              {' · includes those of '}
              <button
                type="button"
                className="rounded-sm text-accent-fg hover:underline"
                onClick={() => openTab(earlier, CHANGES_TAB)}
              >
                {earlierRuns.length === 1 ? 'the run' : `the ${earlierRuns.length} runs`} that it continues
              </button>
            </>
          )}
        </p>
      </div>
      {refusal ? (
        <p role="status" className="max-w-sm text-muted text-xs wrap-anywhere">
          {revealed(refusal)}
        </p>
      ) : (
        <div className="flex gap-1.5">
          {made < total && (
            <Button icon={Redo2} onClick={() => undoing.ask({ direction: 'redo' })}>
              Redo all
            </Button>
          )}
          {undone < total && (
            <Button icon={Undo2} onClick={() => undoing.ask({ direction: 'undo' })}>
              Undo all
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
