import clsx from 'clsx';
import { ChevronsUpDown, Plus, X } from 'lucide-react';
import { type ReactNode, useId, useRef, useState } from 'react';
import { Button } from '../../ui/Button';
import { FieldError } from '../../ui/Field';
import { Textarea } from '../../ui/Input';
import { Menu, MenuItem } from '../../ui/Menu';
import { CHECK_SORTS, type CheckDraft, readCheck } from './checks';
import { ModelMenu } from './ModelChoice';

type CheckFieldsProps = {
  checks: CheckDraft[];
  judge?: string;
  hasPastRuns: boolean;
  onChange(change: { checks: CheckDraft[] } | { judge?: string }): void;
};

export function CheckFields({ checks, judge, hasPastRuns, onChange }: CheckFieldsProps): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const sorts = (Object.keys(CHECK_SORTS) as CheckDraft['sort'][]).filter(
    (sort) => sort !== 'unchanged' || (hasPastRuns && !checks.some((check) => check.sort === sort)),
  );
  function focusNewCheck(event: Event): void {
    const field = list.current?.querySelector<HTMLElement>('li:last-child textarea:placeholder-shown');
    if (!field) return;
    event.preventDefault();
    field.focus();
  }
  return (
    <>
      <ul ref={list} className="space-y-1.5 empty:hidden">
        {checks.map((check, index) => (
          <CheckRow
            key={index}
            check={check}
            onType={(text) => onChange({ checks: checks.with(index, { ...check, text }) })}
            onRemove={() => onChange({ checks: checks.toSpliced(index, 1) })}
          />
        ))}
      </ul>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Menu align="start" trigger={<Button icon={Plus}>Add a check</Button>} onCloseAutoFocus={focusNewCheck}>
          {sorts.map((sort) => (
            <MenuItem key={sort} onSelect={() => onChange({ checks: [...checks, { sort, text: '' }] })}>
              {CHECK_SORTS[sort].label}
            </MenuItem>
          ))}
        </Menu>
        {(!hasPastRuns || checks.some(({ sort }) => sort === 'judge')) && (
          <ModelMenu
            trigger={
              <Button size="sm" variant="ghost" className="font-normal">
                Judge: {judge ?? 'the default model'}
                <ChevronsUpDown className="size-3" />
              </Button>
            }
            usual={judge && 'The default model'}
            onPick={(model) => onChange({ judge: model })}
          />
        )}
      </div>
    </>
  );
}

type CheckRowProps = { check: CheckDraft; onType(text: string): void; onRemove(): void };

function CheckRow({ check, onType, onRemove }: CheckRowProps): ReactNode {
  const id = useId();
  const [isTyping, setTyping] = useState(false);
  const { label, takes, placeholder } = CHECK_SORTS[check.sort];
  const problem = isTyping ? undefined : readCheck(check).problem;
  return (
    <li className="flex items-start gap-1.5">
      <label htmlFor={id} className={clsx('py-1.5 text-muted', takes ? 'w-27 shrink-0' : 'flex-1')}>
        {label}
      </label>
      {takes && (
        <div className="min-w-0 flex-1">
          <Textarea
            id={id}
            aria-invalid={problem !== undefined}
            spellCheck={false}
            placeholder={placeholder}
            className={clsx('min-h-8! py-1.25!', takes === 'json' && 'font-mono text-xs leading-5')}
            value={check.text}
            onChange={(event) => onType(event.target.value)}
            onFocus={() => setTyping(problem === undefined)}
            onBlur={() => setTyping(false)}
          />
          <FieldError message={problem} />
        </div>
      )}
      <Button
        variant="ghost"
        icon={X}
        className="mt-0.5"
        aria-label={`Remove the check: ${label}`}
        onClick={onRemove}
      />
    </li>
  );
}
