import type { Format } from '../format';
export const processFormat = undefined as unknown as Format;
