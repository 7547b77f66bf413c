import type { Json } from '#shared/json';
import type { Draft, Errors, Path } from './draft';
import type { Shape } from './shape';

/** What every field of a form is given. */
export type Props<Kind = Shape['kind']> = {
  shape: Shape & { kind: Kind };
  label: string;
  path: Path;
  draft: Draft;
  errors: Errors;
  /** A union's own field has named it, so its fields stand alone. */
  isVariant?: boolean;
  onChange(draft: Json): void;
};
