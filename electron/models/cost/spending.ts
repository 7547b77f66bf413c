import type { ModelSettings } from '#shared/contract/models';
import { Failure } from '#shared/failure';
import { formatCost, formatTotalCost } from '#shared/format-cost';
import type { Foundation } from '../../foundation';
import type { Pricing } from './pricing';

type Month = Pick<ModelSettings, 'monthlyLimitUsd' | 'spentThisMonthUsd' | 'unpricedRequests'>;

/** What requests cost, and how much of the month's limit they have used. */
export interface Spending extends Pricing {
  thisMonth(): Month;
  setLimit(monthlyLimitUsd: number | null): void;
  /** Throws `spending_limit` once the limit is reached. Requests that are under way may still pass it. */
  admit(): void;
  record(costUsd: number | null): void;
}

/** By the user's own calendar. */
function currentMonth(): string {
  const now = new Date();
  return `${now.getFullYear()}-${now.getMonth() + 1}`;
}

export function createSpending({ db, events }: Pick<Foundation, 'db' | 'events'>, pricing: Pricing): Spending {
  const thisMonth = (): Month => ({
    ...(db.get(
      `SELECT monthly_limit_usd AS monthlyLimitUsd, coalesce(cost_usd, 0) AS spentThisMonthUsd,
         coalesce(unpriced, 0) AS unpricedRequests
       FROM model_settings LEFT JOIN model_spending ON month = ?`,
      currentMonth(),
    ) as Month),
  });

  return {
    ...pricing,
    thisMonth,
    setLimit(monthlyLimitUsd) {
      db.run('UPDATE model_settings SET monthly_limit_usd = ?', monthlyLimitUsd);
      events.changed('models');
    },
    admit() {
      const { monthlyLimitUsd: limit, spentThisMonthUsd: spent, unpricedRequests } = thisMonth();
      if (limit === null || spent < limit) return;
      const total = spent > 0 ? `${formatTotalCost(spent, unpricedRequests)} spent` : 'it allows no spending';
      throw new Failure(
        'spending_limit',
        `The monthly spending limit of ${formatCost(limit)} is reached (${total}). Raise it in Settings, or wait for next month.`,
      );
    },
    record(costUsd) {
      db.run(
        `INSERT INTO model_spending (month, cost_usd, unpriced) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET cost_usd = cost_usd + excluded.cost_usd, unpriced = unpriced + excluded.unpriced`,
        currentMonth(),
        costUsd ?? 0,
        costUsd === null ? 1 : 0,
      );
      events.changed('models');
    },
  };
}
