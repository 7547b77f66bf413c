import { createHash, randomBytes } from 'node:crypto';
import { canonicalJson, type Json } from '#shared/json';

export { withinLimits } from '#shared/within-limits';
export { fromColumn, toColumn } from '../store/columns';

export const newId = (): string => randomBytes(8).toString('hex');

export const digestOf = (value: Json): string => createHash('sha256').update(canonicalJson(value)).digest('hex');
