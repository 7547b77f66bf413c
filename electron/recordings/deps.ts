import type { Programs } from '#shared/formats/loaded';
import type { Catalog } from '../catalog';
import type { Files } from '../files';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { Runs } from '../runs';
import type { Continuing } from '../runs/continuing';
import type { Tools } from '../tools';

export type Deps = Foundation & {
  catalog: Catalog;
  continuing: Pick<Continuing, 'source'>;
  files: Files;
  formats: Formats;
  programs: Programs;
  runs: Runs;
  tools: Tools;
};
