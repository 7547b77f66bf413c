import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { TriggerRequest } from '#shared/contract/triggers';
import { api } from '../api/client';
import { failureOf } from '../api/failure';
import { Field, FieldError } from '../ui/Field';
import { Input, Select } from '../ui/Input';
import { formatSlot } from './kinds';
import { ALL_WEEK, type RuleDraft, SECONDS_IN, type Unit } from './rule-draft';

const DAY_NAMES = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone')];

export type RuleFieldsProps = { draft: RuleDraft; onChange(edit: Partial<RuleDraft>): void };

type ScheduleRequest = TriggerRequest['rule'] & { kind: 'schedule' };

export function ScheduleFields({ draft, onChange, rule }: RuleFieldsProps & { rule: ScheduleRequest }): ReactNode {
  const text = (name: 'amount' | 'time' | 'expression' | 'timezone' | 'repeat' | 'unit' | 'misfire') => ({
    value: draft[name],
    onChange: ({ target }: { target: { value: string } }) => onChange({ [name]: target.value }),
  });
  return (
    <div className="grid grid-cols-[minmax(0,1fr)_13.5rem] gap-4">
      <div className="grid grid-cols-2 content-start gap-3">
        <Field label="Repeat">
          {(control) => (
            <Select {...control} {...text('repeat')}>
              <option value="calendar">On chosen days</option>
              <option value="interval">At an interval</option>
              <option value="cron">By cron</option>
            </Select>
          )}
        </Field>
        {draft.repeat === 'interval' && (
          <Field label="Every">
            {(control) => (
              <div className="grid grid-cols-[3.5rem_1fr] gap-1.5">
                <Input {...control} inputMode="decimal" {...text('amount')} />
                <Select aria-label="Unit" {...text('unit')}>
                  {(Object.keys(SECONDS_IN) as Unit[]).toReversed().map((unit) => (
                    <option key={unit}>{unit}</option>
                  ))}
                </Select>
              </div>
            )}
          </Field>
        )}
        {draft.repeat === 'cron' && (
          <Field label="Expression">
            {(control) => <Input {...control} className="font-mono text-xs" {...text('expression')} />}
          </Field>
        )}
        {draft.repeat === 'calendar' && (
          <>
            <Field label="Time">{(control) => <Input {...control} type="time" {...text('time')} />}</Field>
            <Weekdays chosen={draft.weekdays} onChange={(weekdays) => onChange({ weekdays })} />
          </>
        )}
        {draft.repeat !== 'interval' && (
          <Field label="Time zone">
            {(control) => (
              <Select {...control} {...text('timezone')}>
                {[...new Set([...ZONES, draft.timezone])].map((zone) => (
                  <option key={zone}>{zone}</option>
                ))}
              </Select>
            )}
          </Field>
        )}
        <Field label="If several are missed">
          {(control) => (
            <Select {...control} {...text('misfire')}>
              <option value="fire-once">Catch up once</option>
              <option value="skip">Skip them</option>
            </Select>
          )}
        </Field>
      </div>
      <Preview rule={rule} />
    </div>
  );
}

function Weekdays({ chosen, onChange }: { chosen: number[]; onChange(days: number[]): void }): ReactNode {
  function toggle(day: number): void {
    const days = ALL_WEEK.filter((each) => chosen.includes(each) !== (each === day));
    if (days.length > 0) onChange(days);
  }
  return (
    <fieldset aria-label="Days" className="col-span-2 grid grid-cols-7 gap-1">
      {ALL_WEEK.map((day) => (
        <button
          key={day}
          type="button"
          aria-pressed={chosen.includes(day)}
          className="h-7 rounded-md border font-medium text-faint text-xs hover:bg-hover aria-pressed:border-accent/30 aria-pressed:bg-accent/12 aria-pressed:text-accent-fg"
          onClick={() => toggle(day)}
        >
          {DAY_NAMES[day - 1]}
        </button>
      ))}
    </fieldset>
  );
}

function Preview({ rule: { timing, startsAt = 0 } }: { rule: ScheduleRequest }): ReactNode {
  const input = { timing, startsAt: startsAt > Date.now() ? startsAt : undefined };
  const { data, error } = useQuery(api.triggers.preview.queryOptions({ input, placeholderData: keepPreviousData }));
  const zone = timing.kind === 'interval' ? undefined : timing.timezone;
  return (
    <section aria-label="Next times" className="min-h-42 rounded-lg border bg-sunken px-3 py-2.5 text-xs wrap-anywhere">
      <h3 className="font-medium text-faint">Next times</h3>
      {error ? (
        <FieldError message={failureOf(error).message} />
      ) : (
        <>
          <ol className="mt-1.5 space-y-1 tabular-nums">
            {data?.times.map((time) => (
              <li key={time}>{formatSlot(time, zone)}</li>
            ))}
          </ol>
          {timing.kind === 'cron' && <p className="mt-1.5 text-faint">{data?.summary}</p>}
        </>
      )}
    </section>
  );
}
