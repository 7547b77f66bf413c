import type { Service } from '#shared/contract/procedure';
import type { sources } from '#shared/contract/sources';
import type { Catalog } from '../catalog';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';

export type Sources = Service<typeof sources>;

export function createSources(_deps: Foundation & { formats: Formats; catalog: Catalog }): Sources {
  return {} as Sources;
}
