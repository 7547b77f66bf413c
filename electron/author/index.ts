import type { author } from '#shared/contract/author';
import type { Service } from '#shared/contract/procedure';
import type { Catalog } from '../catalog';
import type { Runs } from '../engine';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { Models } from '../models';
import type { Authoring } from '../publish';
import type { Tools } from '../tools';

export interface Author extends Service<typeof author> {
  close(): Promise<void>;
}

export function createAuthor(
  _deps: Foundation & {
    formats: Formats;
    catalog: Catalog;
    authoring: Authoring;
    runs: Runs;
    models: Models;
    tools: Tools;
  },
): Author {
  return { close: async () => {} };
}
