import type { ReactNode } from 'react';
import { isJsonObject, type Json } from '#shared/json';
import { Code } from '../ui/Code';
import { CopyButton, SaveButton } from '../ui/CopyButton';
import { Markdown } from '../ui/Markdown';

const MOST_SHOWN_CHARACTERS = 200_000;
const MOST_LISTED_MEMBERS = 50;

const asDocument = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));

/** A value exactly as it is: text as text, anything else as JSON. */
export function RawValue({ value }: { value: Json }): ReactNode {
  const text = asDocument(value);
  const shown =
    text.length > MOST_SHOWN_CHARACTERS
      ? `${text.slice(0, MOST_SHOWN_CHARACTERS)}\n… copy or save it for the rest`
      : text;
  return <Code text={shown} language={typeof value === 'string' ? undefined : 'json'} wrap className="max-h-72" />;
}

/** A value for reading: text as Markdown, and an object member by member. */
export function Value({ value }: { value: Json }): ReactNode {
  const members = isJsonObject(value) ? Object.entries(value) : [];
  if (members.length === 0 || members.length > MOST_LISTED_MEMBERS) return <Member value={value} />;
  return (
    <dl className="grid grid-cols-[fit-content(9rem)_minmax(0,1fr)] items-baseline gap-x-5 gap-y-2">
      {members.map(([name, member]) => (
        <div key={name} className="contents">
          <dt className="text-faint wrap-anywhere">{name}</dt>
          <dd>
            <Member value={member} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Member({ value }: { value: Json }): ReactNode {
  if (value === '') return <span className="text-faint">Empty</span>;
  if (typeof value === 'string') return <Markdown text={value} />;
  const text = JSON.stringify(value);
  return text.length <= 60 ? (
    <code className="font-mono text-xs wrap-anywhere">{text}</code>
  ) : (
    <RawValue value={value} />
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
