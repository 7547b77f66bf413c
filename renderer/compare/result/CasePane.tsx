import { keepPreviousData, useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CaseDetail, EvalColumn } from '#shared/contract/evals';
import type { Verdict } from '#shared/contract/outcomes';
import { api } from '../../api/client';
import { Value } from '../../runs/Value';
import { IconButton } from '../../ui/Button';
import { Section } from '../../ui/Page';
import { Loaded } from '../../ui/States';
import { navigate } from '../../window/navigation';
import { COLUMNS, GUTTER, PINNED } from './layout';
import { OutputDiff } from './OutputDiff';
import type { Row } from './rows';
import { Trial } from './Trial';

type CasePaneProps = {
  id: string;
  columns: EvalColumn[];
  row: Row;
  column: number;
  showsDiff: boolean;
  onChoose(column: number): void;
  onVerdict(column: number, verdict: Verdict | null): void;
};

/** One case's input, and its outputs side by side, each under its column of the grid. */
export function CasePane({ id, columns, row, column, showsDiff, onChoose, onVerdict }: CasePaneProps): ReactNode {
  // Outputs may be long, so they are fetched when this case's trials move on, and not at every change.
  const query = useQuery({
    ...api.evals.case.queryOptions({ input: { id, case: row.position } }),
    queryKey: [...api.evals.case.key(), id, row.position, row.cells.map(({ status, runId }) => [status, runId])],
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 30_000,
  });
  return (
    <Loaded query={query}>
      {(detail) => {
        const position = detail.cells[0]?.case;
        const hasOwnBaseline = detail.baseline !== undefined;
        return (
          <section
            key={position}
            aria-label="Outputs"
            // Until the chosen case has come, the one before stays in view, and must not be judged in its place.
            inert={position !== row.position}
            className={clsx(
              COLUMNS,
              GUTTER,
              'relative min-h-0 flex-1 grid-rows-[max-content_max-content_minmax(max-content,1fr)] overflow-y-auto px-1.5',
            )}
          >
            <Given detail={detail} runId={row.runId} showsDiff={showsDiff} />
            {row.cells.map((cell, index) => (
              <Trial
                key={index}
                label={columns[index]?.label ?? ''}
                cell={cell}
                detail={detail.cells[index]}
                baseline={hasOwnBaseline ? detail.baseline : index > 0 ? detail.cells[0]?.output : undefined}
                isBaseline={!hasOwnBaseline && index === 0 && columns.length > 1}
                isChosen={index === column}
                showsDiff={showsDiff}
                onChoose={() => onChoose(index)}
                onVerdict={(verdict) => onVerdict(index, verdict)}
              />
            ))}
          </section>
        );
      }}
    </Loaded>
  );
}

type GivenProps = { detail: CaseDetail; runId?: string; showsDiff: boolean };

function Given({ detail: { input, baseline }, runId, showsDiff }: GivenProps): ReactNode {
  const openRun = runId && (
    <IconButton
      size="sm"
      icon={ArrowUpRight}
      label="Open the past run"
      className="-my-1"
      onClick={() => navigate({ page: 'run', id: runId })}
    />
  );
  return (
    <div className={clsx(PINNED, 'row-span-3 -mr-px space-y-4 border-r px-2.5 py-3')}>
      <Section title="Input" action={openRun}>
        <Value value={input} literal />
      </Section>
      {baseline !== undefined && (
        <Section title="Baseline, from the past run">
          {showsDiff ? <OutputDiff output={baseline} /> : <Value value={baseline} />}
        </Section>
      )}
    </div>
  );
}
