import { dollarsIn } from '../ui/dollars';

/** Nothing stands for no limit. */
export function budgetIn(typed: string): number | undefined {
  const budget = dollarsIn(typed, 'the budget');
  if (budget === 0) throw new Error('Make the budget more than 0, or leave it empty.');
  return budget;
}
