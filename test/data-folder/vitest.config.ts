import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/data-folder/make.ts'], testTimeout: 600_000 } });
