import type { Json } from '#shared/json';

export const NATIVES: Record<string, (args: never, bytes: Uint8Array) => Json | Uint8Array> = {};
