import { skipToken, useQuery } from '@tanstack/react-query';
import { MessageSquareOff, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { api } from '../api/client';
import { isGone } from '../api/failure';
import { ShowProgramButton } from '../programs/ShowProgramButton';
import { Button, IconButton } from '../ui/Button';
import { ErrorBoundary } from '../ui/ErrorBoundary';
import { ErrorNotice } from '../ui/Notice';
import { PageHeader } from '../ui/Page';
import { EmptyState, ErrorState, Spinner } from '../ui/States';
import { navigate, useNavigation } from '../window/navigation';
import { ChatMenu } from './ChatMenu';
import { Composer } from './Composer';
import { opener } from './chats';
import { MessageView } from './MessageView';
import type { Opening } from './opener';
import { Transcript } from './Transcript';
import { Welcome } from './Welcome';

export function ChatPage({ id }: { id?: string }): ReactNode {
  const query = useQuery(api.chats.show.queryOptions({ input: id ? { id } : skipToken }));
  const visit = useNavigation((state) => state.visit);
  const opening = useStore(opener.pending, (state) => (state.opening?.visit === visit ? state.opening : undefined));
  const startedNew = useRef(id === undefined).current;
  const chat = query.data;
  const messages = chat?.messages ?? [];
  const opened = useStore(opener.pending, (state) => state.opened);
  const asked = messages.findLast((message) => message.kind === 'user' || message.id === opened);
  // The error is cleared whenever the chat is asked for again.
  const [gone, setGone] = useState(false);
  if (!gone && isGone(query.error)) setGone(true);
  if (gone) return <DeletedChat />;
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
        <Transcript turn={opening ? 'opening' : asked?.id}>
          {chat?.messages.map((message) => (
            <ErrorBoundary key={message.id}>
              <MessageView chatId={chat.id} message={message} latest={message === messages.at(-1)} />
            </ErrorBoundary>
          ))}
          {opening && <PendingForm opening={opening} />}
        </Transcript>
      )}
      <Composer chatId={id} replying={messages.some((message) => message.kind === 'assistant' && message.streaming)} />
    </>
  );
}

function DeletedChat(): ReactNode {
  const startAnew = (
    <Button variant="primary" onClick={() => navigate({ page: 'chat' })}>
      Start a new chat
    </Button>
  );
  return (
    <EmptyState icon={MessageSquareOff} title="This chat was deleted" action={startAnew}>
      Any runs that it started are still in Runs.
    </EmptyState>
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
