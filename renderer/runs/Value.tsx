import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import { asText, isJsonObject, type Json, stringifyJson } from '#shared/json';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { CopyButton, SaveButton } from '../ui/CopyButton';
import { Markdown } from '../ui/Markdown';

/** Laying out more than this would be most of the time that a run takes to open. */
const FIRST_SHOWN_CHARACTERS = 20_000;
const MOST_SHOWN_CHARACTERS = 200_000;
const MOST_LISTED_MEMBERS = 50;
const MOST_LISTED_LEVELS = 3;
const MOST_INLINE_CHARACTERS = { text: 400, json: 60 };

const asDocument = (value: Json): string => (typeof value === 'string' ? value : stringifyJson(value, 2));

/** A value exactly as it is: text as text, anything else as JSON. */
export function RawValue({ value }: { value: Json }): ReactNode {
  const [most, setMost] = useState(FIRST_SHOWN_CHARACTERS);
  const text = asDocument(value);
  const isCut = text.length > most;
  const canShowMore = isCut && most < MOST_SHOWN_CHARACTERS;
  const ending = canShowMore ? '…' : '\n… copy or save it for the rest';
  const shown = isCut ? text.slice(0, most) + ending : text;
  return (
    <>
      <Code text={shown} language={typeof value === 'string' ? undefined : 'json'} wrap className="max-h-72" />
      {canShowMore && (
        <Button size="sm" className="mt-1.5" onClick={() => setMost(MOST_SHOWN_CHARACTERS)}>
          Show more
        </Button>
      )}
    </>
  );
}

type ValueProps = {
  value: Json;
  /** Shows text as it was typed instead of as Markdown, where every character counts. */
  literal?: boolean;
};

/** A value for reading: text as Markdown, and an object member by member. */
export function Value({ value, literal, depth = 0 }: ValueProps & { depth?: number }): ReactNode {
  const members = membersOf(value);
  const isListed = members.length > 0 && members.length <= MOST_LISTED_MEMBERS && depth < MOST_LISTED_LEVELS;
  if (!isListed) return <Member value={value} literal={literal} />;
  return (
    <dl className="grid grid-cols-[fit-content(9rem)_minmax(0,1fr)] items-baseline gap-x-5 gap-y-1.5">
      {members.map(([name, member]) => {
        const nests = membersOf(member).length > 0;
        return (
          <div key={name} className="contents">
            <dt className={clsx('text-faint wrap-anywhere', nests && 'col-span-2')}>{name}</dt>
            <dd className={clsx(nests && 'col-span-2 border-l pl-3')}>
              <Value value={member} literal={literal} depth={depth + 1} />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

/** A list of objects is numbered; any other list reads well enough as JSON. */
function membersOf(value: Json): [string, Json][] {
  if (isJsonObject(value)) return Object.entries(value);
  return Array.isArray(value) && value.every(isJsonObject) ? value.map((item, index) => [`${index + 1}`, item]) : [];
}

function Member({ value, literal }: ValueProps): ReactNode {
  const text = asText(value);
  if (text === '' || text === '{}') return <span className="text-faint">Empty</span>;
  if (typeof value === 'string' && !literal) return <Markdown text={text} />;
  const isLong = text.length > MOST_INLINE_CHARACTERS[typeof value === 'string' ? 'text' : 'json'];
  if (isLong || text.includes('\n')) return <RawValue value={value} />;
  return (
    <span className={clsx('whitespace-pre-wrap wrap-anywhere', typeof value !== 'string' && 'font-mono text-xs')}>
      {text}
    </span>
  );
}

export function ValueActions({ value, name }: { value: Json; name: string }): ReactNode {
  const text = asDocument(value);
  return (
    <span className="flex">
      <CopyButton text={text} />
      <SaveButton text={text} fileName={`${name}.${typeof value === 'string' ? 'md' : 'json'}`} />
    </span>
  );
}
