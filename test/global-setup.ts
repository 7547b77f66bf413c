import { buildHost } from '../scripts/build-host.mjs';

export default buildHost;
