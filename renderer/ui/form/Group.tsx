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

type RowProps = { shape: Shape; label: string; onRemove(): void; children: ReactNode };

/** An item of a list or a record. A lone control needs its label only when it is read aloud. */
export function Row({ shape, label, onRemove, children }: RowProps): ReactNode {
  return (
    <div className={clsx('flex items-start gap-1.5 *:first:flex-1', !isGroup(shape) && '-mt-1.5 [&_label]:sr-only')}>
      {children}
      <IconButton icon={X} label={`Remove ${label}`} className={isGroup(shape) ? '-mt-1' : 'mt-2'} onClick={onRemove} />
    </div>
  );
}

export function Group({
  shape,
  label,
  path,
  errors,
  indented,
  children,
}: Props & { indented?: boolean; children: ReactNode }): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="font-medium">
        {label}
        {isOptional(shape) && <span className="ml-2 font-normal text-faint text-xs">Optional</span>}
      </legend>
      {shape.description && <p className="text-faint text-xs">{shape.description}</p>}
      <div className={clsx('mt-1.5', indented ? INDENTED : 'space-y-2')}>{children}</div>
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
