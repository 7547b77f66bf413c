import { type ClipboardEvent, type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { ControlProps } from '../Field';
import { Input, Textarea } from '../Input';

const LINE_BREAK = /[\r\n]/;

type TextControlProps = ControlProps & {
  value: string;
  placeholder?: string;
  multiline: boolean;
  onChange(text: string): void;
};

/** One line, until its text has more, which an `<input>` would drop. It then stays tall, so as to keep the focus. */
export function TextControl({ multiline, onChange, ...rest }: TextControlProps): ReactNode {
  const area = useRef<HTMLTextAreaElement>(null);
  const [hadLines, setHadLines] = useState(false);
  if (!hadLines && LINE_BREAK.test(rest.value)) setHadLines(true);

  function paste(event: ClipboardEvent<HTMLInputElement>): void {
    // A line that was copied whole ends in a break, and is still one line.
    const pasted = event.clipboardData.getData('text/plain').replace(/\r\n?/g, '\n');
    if (!LINE_BREAK.test(pasted.trimEnd())) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = event.currentTarget;
    const before = value.slice(0, selectionStart ?? 0) + pasted;
    flushSync(() => {
      setHadLines(true);
      onChange(before + value.slice(selectionEnd ?? 0));
    });
    area.current?.focus();
    area.current?.setSelectionRange(before.length, before.length);
  }

  const control = { ...rest, onChange: (event: { target: { value: string } }) => onChange(event.target.value) };
  return multiline || hadLines ? <Textarea ref={area} {...control} /> : <Input {...control} onPaste={paste} />;
}
