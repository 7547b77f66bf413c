import { skipToken, useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { api } from '../api/client';
import { useNavigation } from '../app/navigation';
import { ShowProgramButton } from '../programs/ShowProgramButton';
import { Button, IconButton } from '../ui/Button';
import { ErrorBoundary } from '../ui/ErrorBoundary';
import { ErrorNotice } from '../ui/Notice';
import { PageHeader } from '../ui/Page';
import { ErrorState, Spinner } from '../ui/States';
import { ChatMenu } from './ChatMenu';
import { Composer } from './Composer';
import { opener } from './chats';
import { MessageView } from './MessageView';
import type { Opening } from './opener';
import { Welcome } from './Welcome';

export function ChatPage({ id }: { id?: string }): ReactNode {
  const query = useQuery(api.chats.show.queryOptions({ input: id ? { id } : skipToken }));
  const visit = useNavigation((state) => state.visit);
  const opening = useStore(opener.pending, (state) => (state.opening?.visit === visit ? state.opening : undefined));
  const startedNew = useRef(id === undefined).current;
  const chat = query.data;
  const messages = chat?.messages ?? [];
  const question = messages.findLast((message) => message.kind === 'user')?.text;
  if (query.isError && !chat)
    return <ErrorState title="This chat could not be opened" error={query.error} onRetry={() => query.refetch()} />;
  return (
    <>
      <PageHeader title={chat?.title ?? (startedNew ? 'New chat' : 'Chat')}>
        {chat && <ChatMenu chat={chat} label="Chat actions" />}
      </PageHeader>
      {messages.length === 0 && !opening && (chat || startedNew) ? (
        <Welcome />
      ) : (
        <Transcript length={messages.length + (opening ? 1 : 0)}>
          {chat?.messages.map((message) => (
            <ErrorBoundary key={message.id}>
              <MessageView
                chatId={chat.id}
                message={message}
                latest={message === messages.at(-1)}
                question={question}
              />
            </ErrorBoundary>
          ))}
          {opening && <PendingForm opening={opening} />}
        </Transcript>
      )}
      <Composer
        chatId={id}
        storedDraft={chat?.draft}
        replying={messages.some((message) => message.kind === 'assistant' && message.streaming)}
      />
    </>
  );
}

/** How near the end, in pixels, still counts as reading the latest message. */
const NEAR_END = 48;

/** Goes to each new message, and follows one that grows unless the reader has scrolled up. */
function Transcript({ length, children }: { length: number; children: ReactNode }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild || length === 0) return;
    let height = 0;
    const observer = new ResizeObserver(() => {
      const wasAtEnd = height - box.scrollTop - box.clientHeight < NEAR_END;
      height = box.scrollHeight;
      if (!wasAtEnd) return;
      box.scrollTop = height;
      // A form taller than the window must not carry the field being typed in out of view.
      if (box.contains(document.activeElement)) document.activeElement?.scrollIntoView({ block: 'nearest' });
    });
    observer.observe(box.firstElementChild);
    return () => observer.disconnect();
  }, [length]);
  return (
    <div
      ref={scroller}
      role="log"
      aria-label="Messages"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
      tabIndex={0}
      className="relative mb-3 min-h-0 flex-1 scroll-py-24 overflow-y-auto px-6 -outline-offset-2"
    >
      <div className="mx-auto max-w-180 space-y-5 pt-6 pb-3">{children}</div>
    </div>
  );
}

function PendingForm({ opening: { program, prefill, error } }: { opening: Opening }): ReactNode {
  const dismiss = <IconButton size="sm" icon={X} label="Dismiss" onClick={opener.cancel} />;
  if (error) {
    const retry = (
      <Button size="sm" onClick={() => opener.openForm(program, prefill)}>
        Try again
      </Button>
    );
    return (
      <ErrorNotice
        title={`${program.name} could not be opened`}
        error={error}
        action={
          <>
            <ShowProgramButton name={program.name} />
            {retry}
            {dismiss}
          </>
        }
      />
    );
  }
  return (
    <div role="status" className="card flex animate-late items-center gap-2.5 py-2.5 pr-2.5 pl-4 text-muted">
      <Spinner />
      <span className="flex-1">Opening {program.name}…</span>
      {dismiss}
    </div>
  );
}
