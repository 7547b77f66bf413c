import { ArrowUp, Square, Workflow } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { ProgramSummary } from '#shared/contract/catalog';
import { useAction } from '../api/action';
import { api, client } from '../api/client';
import { usePrograms } from '../programs/catalog';
import { ProgramIcon } from '../programs/ProgramIcon';
import { searchPrograms } from '../programs/search';
import { Button, IconButton } from '../ui/Button';
import { isComposing } from '../ui/keyboard';
import { ErrorNotice } from '../ui/Notice';
import { SuggestionList, useSuggestions } from '../ui/Suggestions';
import { opener } from './chats';
import { useComposerText } from './composer-text';
import { ModelButton } from './ModelButton';
import { mentionAt } from './mention';

const MOST_SUGGESTIONS = 8;

const BOX_ID = 'composer';

/** For a card that is about to vanish with the keyboard focus in it. */
export function focusComposer(): void {
  document.getElementById(BOX_ID)?.focus();
}

export function isWritingMessage(): boolean {
  const focused = document.activeElement;
  return focused instanceof HTMLTextAreaElement && focused.id === BOX_ID && focused.value !== '';
}

type ComposerProps = { chatId?: string; replying: boolean };

export function Composer({ chatId, replying }: ComposerProps): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, edit] = useComposerText(chatId);
  /** Where the last edit was made; undefined puts the suggestions away. */
  const [caret, setCaret] = useState<number>();
  const programs = usePrograms();
  const mention = caret === undefined ? undefined : mentionAt(text, caret);

  /** Leaves the caret between the two parts. */
  function editAround(before: string, after: string): void {
    flushSync(() => edit(before + after));
    box.current?.setSelectionRange(before.length, before.length);
  }

  function pick({ reference: name }: ProgramSummary): void {
    if (!mention) return;
    const isUse = text[mention.start] === '/';
    const before = text.slice(0, mention.start) + (isUse ? '' : `@${name} `);
    editAround(before, text.slice(caret));
    setCaret(undefined);
    if (isUse) void opener.openForm({ name });
  }

  const suggestions = useSuggestions({
    items: mention
      ? searchPrograms(programs, mention.query)
          .filter(({ usable }) => usable)
          .slice(0, MOST_SUGGESTIONS)
      : [],
    preselect: true,
    onPick: pick,
    onDismiss: () => setCaret(undefined),
  });
  const stop = useAction(api.chats.stop.mutationOptions());
  const send = useAction({
    mutationFn: async (message: string) => client.chats.send({ id: await opener.ensureChat(), text: message }),
    onError: (_error, message) => edit(message + (box.current?.value ?? '')),
    meta: { inline: true },
  });
  const canSend = text.trim() !== '' && !replying && !send.isPending;

  function submit(): void {
    if (!canSend) return;
    send.mutate(text.trim());
    edit('');
  }

  function handleKey(event: KeyboardEvent): void {
    if (isComposing(event) || suggestions.handleKey(event)) return;
    if (event.key === 'Escape' && replying && chatId) stop.mutate({ id: chatId });
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    submit();
  }

  function beginLookup(): void {
    editAround('/', text && ` ${text}`);
    setCaret(1);
    box.current?.focus();
  }

  return (
    <div className="shrink-0 px-6 pb-5">
      <div className="relative mx-auto max-w-180">
        <ErrorNotice title="The message was not sent" error={send.error} className="mb-2" />
        {suggestions.items.length > 0 && (
          <div className="overlay absolute inset-x-0 bottom-full mb-2">
            <SuggestionList label="Programs" of={suggestions}>
              {({ name, reference, summary }) => (
                <>
                  <ProgramIcon size="sm" name={name} />
                  <span className="min-w-32 truncate font-medium">{reference}</span>
                  <span className="flex-1 truncate text-faint">{summary}</span>
                </>
              )}
            </SuggestionList>
          </div>
        )}
        <div className="rounded-xl border border-line-strong bg-raised shadow-card has-[textarea:focus]:border-accent/70">
          <textarea
            ref={box}
            id={BOX_ID}
            // biome-ignore lint/a11y/noAutofocus: a chat is opened in order to type in it
            autoFocus
            aria-label="Message"
            placeholder="Ask something, or type / to use a program"
            className="any-script field-sizing-content block max-h-60 w-full resize-none px-3.5 pt-3 pb-1 text-base outline-none"
            value={text}
            onChange={(event) => {
              edit(event.target.value);
              setCaret(event.target.selectionStart);
              suggestions.reset();
            }}
            onKeyDown={handleKey}
            onBlur={() => setCaret(undefined)}
            {...suggestions.inputProps}
          />
          <div className="flex items-center gap-1 p-2 pt-1">
            <Button size="sm" variant="ghost" icon={Workflow} onClick={beginLookup}>
              Use a program
            </Button>
            <span className="flex-1" />
            <ModelButton />
            {replying && chatId ? (
              <IconButton
                variant="secondary"
                icon={Square}
                label="Stop"
                shortcut="escape"
                className="*:size-3 *:fill-current"
                onClick={() => stop.mutate({ id: chatId })}
              />
            ) : (
              <IconButton
                variant="primary"
                icon={ArrowUp}
                label="Send"
                shortcut="enter"
                disabled={!canSend}
                onClick={submit}
              />
            )}
          </div>
        </div>
      </div>
    </div>
  );
}
