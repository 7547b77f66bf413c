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
  /** What is around it has named it, as a list, a union's choice or a record's name does, so it shows no label. */
  isNamed?: boolean;
  onChange(draft: Json): void;
};
