// What a program that is code finds in a test, on any machine and any day.
import type { Surroundings } from '../../run-context';

export const EPOCH = Date.UTC(2030, 0, 1, 12);

export const SURROUNDINGS: Surroundings = { seed: '0123456789abcdef'.repeat(4), timeZone: 'UTC', locale: 'en-US' };
