import type { Driver } from '../format';
import { describe, type ProcessProgram } from './describe';
import { drive } from './drive';

export const processDriver: Driver<ProcessProgram> = { describe, drive };
