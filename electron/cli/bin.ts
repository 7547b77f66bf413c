#!/usr/bin/env node
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadWithCodeCache } from './code-cache';
import type * as Cli from './main';

// A reader such as `head` may close the pipe early, which is no failure of ours.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const out = dirname(fileURLToPath(import.meta.url));
void loadWithCodeCache<typeof Cli>(join(out, 'cli.cjs')).main(dirname(out), process.argv.slice(2));
