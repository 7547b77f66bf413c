import type { ReactNode } from 'react';
import type { Message } from '#shared/contract/chats';
import type { FailureRecord } from '#shared/failure';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { useStreamingText } from '../api/live';
import { Button } from '../ui/Button';
import { CopyButton } from '../ui/CopyButton';
import { formatUsage } from '../ui/format';
import { Markdown } from '../ui/Markdown';
import { ErrorNotice, Notice } from '../ui/Notice';
import { CONNECT_MODEL } from '../window/actions';

/** With `question`, a reply that failed offers to send it again. */
type Asked = { chatId: string; question?: string };

export function Reply({ message, ...asked }: Asked & { message: Message & { kind: 'assistant' } }): ReactNode {
  const { id, streaming, usage, error } = message;
  const streamed = useStreamingText(id);
  const text = (streaming && streamed) || message.text;
  return (
    <div aria-busy={streaming} className="space-y-2 empty:hidden">
      {text && <Markdown text={text} className="text-base" />}
      {streaming && (
        <div role="status" aria-label="Replying" className="my-2 size-2 animate-pulse rounded-full bg-accent" />
      )}
      {error && <FailedReply error={error} {...asked} />}
      {!streaming && text && (
        <div className="-ml-1.5 flex items-center gap-1.5 text-faint text-xs">
          <CopyButton text={text} label="Copy reply" />
          {usage && formatUsage(usage)}
        </div>
      )}
    </div>
  );
}

function FailedReply({ error, chatId, question }: Asked & { error: FailureRecord }): ReactNode {
  const send = useAction(api.chats.send.mutationOptions());
  const unconnected = error.code === 'no_provider';
  const actions = question && (
    <>
      <Button size="sm" onClick={CONNECT_MODEL.run}>
        {unconnected ? 'Connect a model' : 'Model settings'}
      </Button>
      <Button size="sm" busy={send.isPending} onClick={() => send.mutate({ id: chatId, text: question })}>
        Send again
      </Button>
    </>
  );
  if (!unconnected) return <ErrorNotice error={error} action={actions} />;
  return (
    <Notice title="Conversation needs a model" action={actions}>
      Many programs run without one: type / to choose.
    </Notice>
  );
}
