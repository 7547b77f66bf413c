import { writeFile } from 'node:fs/promises';
import { build as buildRenderer } from 'vite';
import { buildHost } from './build-host.mjs';
import { libraryTypes } from './library-types.mjs';

const only = process.argv[2];
if (only !== 'renderer') {
  await buildHost();
  await writeFile('out/api.d.ts', libraryTypes());
}
if (only !== 'host') await buildRenderer({ logLevel: 'warn' });
