import type { Format } from '../format';
export const colossusFormat = undefined as unknown as Format;
