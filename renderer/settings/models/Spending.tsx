import { type ReactNode, useState } from 'react';
import type { ModelSettings } from '#shared/contract/models';
import { formatTotalCost } from '#shared/format-cost';
import { client } from '../../api/client';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { DollarsDialog } from '../../ui/DollarsDialog';
import { dollarsIn } from '../../ui/dollars';
import { formatCost, formatCount } from '../../ui/format';
import { Row } from '../Section';

export function Spending({ settings }: { settings: ModelSettings }): ReactNode {
  const { monthlyLimitUsd: limit, spentThisMonthUsd: spent, unpricedRequests } = settings;
  const [editing, setEditing] = useState(false);
  return (
    <>
      <Row
        label="Spent this month"
        detail={
          unpricedRequests > 0
            ? `The price of ${formatCount(unpricedRequests, 'request')} is unknown.`
            : `Estimated from published prices${settings.prices.length > 0 ? ' and your own' : ''}.`
        }
      >
        <span className="font-medium tabular-nums first-letter:uppercase">
          {formatTotalCost(spent, unpricedRequests)}
        </span>
      </Row>
      <Row
        label="Monthly limit"
        badge={limit !== null && spent >= limit && <Badge tone="warning">Reached</Badge>}
        detail="It stops models with a known price. No program can raise it."
      >
        <span className="mr-1.5 text-muted tabular-nums">{limit === null ? 'None' : formatCost(limit)}</span>
        <Button size="sm" onClick={() => setEditing(true)}>
          {limit === null ? 'Set a limit' : 'Change'}
        </Button>
        {editing && <LimitDialog limit={limit} onClose={() => setEditing(false)} />}
      </Row>
    </>
  );
}

function LimitDialog({ limit, onClose }: { limit: number | null; onClose(): void }): ReactNode {
  const save = (typed: string): Promise<void> =>
    client.models.setLimit({ monthlyLimitUsd: dollarsIn(typed, 'the limit') ?? null });
  return (
    <DollarsDialog
      title="Monthly spending limit"
      action="Save"
      onSubmit={save}
      onClose={onClose}
      label="US dollars a month"
      hint="For all providers together. Leave it empty for no limit."
      placeholder="No limit"
      initial={String(limit ?? '')}
    />
  );
}
