import { build as buildRenderer } from 'vite';
import { buildHost } from './build-host.mjs';

const only = process.argv[2];
if (only !== 'renderer') await buildHost();
if (only !== 'host') await buildRenderer({ logLevel: 'warn' });
