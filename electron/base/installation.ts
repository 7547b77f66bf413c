import { join } from 'node:path';

/** Where the files of this installation are. */
export interface Installation {
  root: string;
  resources: string;
  ui: string;
}

export function installationAt(root: string): Installation {
  // Python cannot read inside an asar archive, so the packaged app keeps its resources beside it.
  const resources = join(root.replace(/app\.asar$/, 'app.asar.unpacked'), 'resources');
  return { root, resources, ui: join(root, 'dist') };
}
