import clsx from 'clsx';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Json } from '#shared/json';
import { Button, IconButton } from '../Button';
import { FieldError } from '../Field';
import { pathKey } from './draft';
import type { Props } from './props';
import { isOptional, type Shape } from './shape';

export const INDENTED = 'space-y-3 border-l pl-3.5';

export function LeftOut({ empty, ...props }: Props & { empty: Json }): ReactNode {
  return (
    <Group {...props}>
      <AddButton label={props.label} onClick={() => props.onChange(empty)} />
    </Group>
  );
}

export function Nested({ children, ...props }: Props & { children: ReactNode }): ReactNode {
  const { shape, label, onChange } = props;
  return (
    <Group {...props} indented>
      {children}
      {isOptional(shape) && (
        <Button size="sm" icon={X} aria-label={`Remove ${label}`} onClick={() => onChange(null)}>
          Remove
        </Button>
      )}
    </Group>
  );
}

export const isGroup = ({ kind }: Shape): boolean => ['object', 'list', 'tuple', 'record', 'union'].includes(kind);

type RowProps = { hasHeading?: boolean; label: string; onRemove(): void; children: ReactNode };

/** An item of a list or a record. */
export function Row({ hasHeading, label, onRemove, children }: RowProps): ReactNode {
  return (
    <div className="flex items-start gap-1.5 *:first:min-w-0 *:first:flex-1">
      {children}
      <IconButton icon={X} label={`Remove ${label}`} className={hasHeading ? '-mt-1' : 'mt-0.5'} onClick={onRemove} />
    </div>
  );
}

export function Group({
  shape,
  label,
  path,
  errors,
  isNamed,
  indented,
  children,
}: Props & { indented?: boolean; children: ReactNode }): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className={isNamed ? 'sr-only' : 'font-medium'}>
        {label}
        {isOptional(shape) && <span className="ml-2 font-normal text-faint text-xs">Optional</span>}
      </legend>
      {shape.description && <p className="text-faint text-xs">{shape.description}</p>}
      <div className={clsx(!isNamed && 'mt-1.5', indented && !isNamed ? INDENTED : 'space-y-2')}>{children}</div>
      <FieldError message={errors.get(pathKey(path))} />
    </fieldset>
  );
}

export function AddButton({ label, onClick }: { label: string; onClick(): void }): ReactNode {
  return (
    <Button size="sm" icon={Plus} aria-label={`Add ${label}`} onClick={onClick}>
      Add
    </Button>
  );
}
