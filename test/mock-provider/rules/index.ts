import type { Rule } from '../request';

/** What every mock refuses. */
export const RULES: Rule[] = [];
