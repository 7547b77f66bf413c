import type { Format } from '../format';
export const createOafFormat = (_ports: { env: Record<string, string | undefined> }) => undefined as unknown as Format;
