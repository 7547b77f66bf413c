import clsx from 'clsx';
import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Cell, CellDetail } from '#shared/contract/evals';
import { VERDICTS, type Verdict } from '#shared/contract/outcomes';
import { formatTotalCost } from '#shared/format-cost';
import type { Json } from '#shared/json';
import { VERDICT_INFO } from '../../outcomes/verdicts';
import { RunError } from '../../runs/RunError';
import { Value } from '../../runs/Value';
import { Badge } from '../../ui/Badge';
import { IconButton } from '../../ui/Button';
import { NamedFiles } from '../../ui/files/NamedFiles';
import { FileChips } from '../../ui/files/StoredFile';
import { formatDuration } from '../../ui/format';
import { Notice } from '../../ui/Notice';
import { openTrial } from '../places';
import { isStopped, stateOf } from './CellMarks';
import { CheckResults } from './CheckResults';
import { OutputDiff } from './OutputDiff';
import { canBeJudged, hasEnded } from './rows';

type TrialProps = {
  label: string;
  cell: Cell;
  detail?: CellDetail;
  /** What its output is held against. */
  baseline?: Json;
  isBaseline: boolean;
  isChosen: boolean;
  showsDiff: boolean;
  onChoose(): void;
  onVerdict(verdict: Verdict | null): void;
};

export function Trial(props: TrialProps): ReactNode {
  const { label, cell, detail, baseline, isBaseline, isChosen, showsDiff, onChoose, onVerdict } = props;
  return (
    <article
      aria-label={label}
      aria-current={isChosen}
      className="row-span-3 grid grid-cols-1 grid-rows-subgrid border-l"
      onPointerDown={onChoose}
    >
      <header
        className={clsx(
          'sticky top-0 z-10 flex h-10 items-center bg-surface pr-1.5 pl-3',
          isChosen && 'shadow-[inset_0_2px_var(--color-accent)]',
        )}
      >
        <p className="mr-auto truncate text-faint text-xs tabular-nums">
          {hasEnded(cell) ? expenseOf(cell) : stateOf(cell).label}
        </p>
        {canBeJudged(cell) && <VerdictButtons chosen={cell.verdict} onChange={onVerdict} />}
        {cell.runId && (
          <IconButton
            size="sm"
            icon={ArrowUpRight}
            label="Open the trial"
            shortcut="o"
            onClick={() => openTrial(cell)}
          />
        )}
      </header>
      {/* The checks have a row of their own, so that all outputs begin level. */}
      {!detail?.error && <div className="px-3 not-empty:pb-3">{detail && <CheckResults checks={detail.checks} />}</div>}
      {detail && hasEnded(detail) && (
        <div className={clsx('space-y-3 px-3 pb-4', detail.error && 'row-span-2')}>
          <Failure detail={detail} />
          {detail.output !== undefined && (
            <section aria-label="Output" className="space-y-1.5">
              <h3 className="flex h-5 items-center gap-2 font-medium text-faint text-xs">
                Output
                {isBaseline && <Badge>Baseline</Badge>}
                {detail.differs === false && <Badge>Same as the baseline</Badge>}
              </h3>
              {showsDiff ? (
                <OutputDiff output={detail.output} baseline={detail.differs ? baseline : undefined} />
              ) : (
                <NamedFiles sources={detail.files}>
                  <Value value={detail.output} />
                </NamedFiles>
              )}
            </section>
          )}
          {detail.files.length > 0 && (
            <section aria-label="Files" className="space-y-1.5">
              <h3 className="font-medium text-faint text-xs">Files</h3>
              <FileChips sources={detail.files} />
            </section>
          )}
        </div>
      )}
    </article>
  );
}

function expenseOf({ costUsd, knownCostUsd = 0, durationMs = 0 }: Cell): string {
  return `${formatTotalCost(costUsd ?? knownCostUsd, Number(costUsd === null))} · ${formatDuration(durationMs)}`;
}

function Failure({ detail }: { detail: CellDetail }): ReactNode {
  if (!isStopped(detail)) return <RunError error={detail.error} />;
  return <Notice tone="warning">{detail.error?.message}</Notice>;
}

const PRESSED = {
  positive: 'aria-pressed:bg-success/12 aria-pressed:text-success',
  corrected: 'aria-pressed:bg-accent/12 aria-pressed:text-accent-fg',
  negative: 'aria-pressed:bg-danger/12 aria-pressed:text-danger',
  inconclusive: 'aria-pressed:bg-active aria-pressed:text-fg',
};

/** Pressing the chosen one again takes it back. */
function VerdictButtons({ chosen, onChange }: { chosen?: Verdict; onChange: TrialProps['onVerdict'] }): ReactNode {
  return VERDICTS.map((verdict, index) => (
    <IconButton
      key={verdict}
      size="sm"
      icon={VERDICT_INFO[verdict].icon}
      label={VERDICT_INFO[verdict].label}
      shortcut={String(index + 1)}
      aria-pressed={verdict === chosen}
      className={PRESSED[verdict]}
      onClick={() => onChange(verdict === chosen ? null : verdict)}
    />
  ));
}
