import type { Format } from '../format';
export const createPythonFormat = (_port: unknown) => undefined as unknown as Format;
