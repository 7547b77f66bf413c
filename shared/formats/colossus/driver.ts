import type { Driver } from '../format';
import { type ColossusProgram, describe } from './describe';
import { drive } from './drive';

export const colossusDriver: Driver<ColossusProgram> = { describe, drive };
