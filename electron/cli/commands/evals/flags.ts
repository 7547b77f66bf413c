import { InvalidArgumentError } from 'commander';
import type { Ability } from '#shared/abilities';
import type { RunFlags } from '../run-flags';

export interface ReportFlags {
  diff?: boolean;
}

export interface EvalFlags extends RunFlags, ReportFlags {
  cases?: string;
  runs?: string[];
  model?: string[];
  same?: boolean;
  judge?: string;
  judgeModel?: string;
  budget?: number;
  workdir?: string;
  allow?: Ability[];
}

export function parseBudget(text: string): number {
  const usd = /^\$?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text.replace('$', '')) : 0;
  if (usd === 0) throw new InvalidArgumentError('It must be an amount in US dollars above 0, such as 2.50.');
  return usd;
}
