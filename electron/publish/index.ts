import type { authoring } from '#shared/contract/authoring';
import type { Service } from '#shared/contract/procedure';
import type { Catalog } from '../catalog';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';

export type Authoring = Service<typeof authoring>;

export function createAuthoring(_deps: Foundation & { formats: Formats; catalog: Catalog }): Authoring {
  return {} as Authoring;
}
