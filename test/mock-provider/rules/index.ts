import type { Rule } from '../request';
import { breakpoints } from './caching';

/** What every mock refuses. */
export const RULES: Rule[] = [breakpoints];
