import { CircleStop, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Message } from '#shared/contract/chats';
import type { FailureRecord } from '#shared/failure';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { useStreamingText } from '../api/live';
import { UnlessWaiting } from '../runs/UnlessWaiting';
import { Button } from '../ui/Button';
import { CopyButton } from '../ui/CopyButton';
import { formatUsage } from '../ui/format';
import { Markdown } from '../ui/Markdown';
import { ErrorNotice, Notice } from '../ui/Notice';
import { Duration } from '../ui/Time';
import { CONNECT_MODEL } from '../window/actions';
import { focusComposer } from './Composer';

type ReplyProps = { chatId: string; message: Message & { kind: 'assistant' }; latest: boolean };

export function Reply({ chatId, message, latest }: ReplyProps): ReactNode {
  const { id, createdAt, streaming, usage, error, stopped, retried } = message;
  const streamed = useStreamingText(id);
  const text = (streaming && streamed) || message.text;
  const ending = stopped ? 'Stopped' : retried && !error && 'Broke off, and was asked for again';
  const EndingIcon = stopped ? CircleStop : RotateCw;
  return (
    <div aria-busy={streaming} className="space-y-2 empty:hidden">
      {text && <Markdown text={text} className="text-base" />}
      {streaming && <Replying id={id} since={createdAt} begun={text !== ''} />}
      {error && <FailedReply error={error} retry={latest && <RetryButton chatId={chatId} />} />}
      {!streaming && (text || ending) && (
        <div className="flex min-h-6 items-center gap-3 text-faint text-xs">
          {ending && (
            <span className="flex items-center gap-1.5 font-medium text-muted">
              <EndingIcon className="size-3.5" />
              {ending}
            </span>
          )}
          {text && (
            <span className="-ml-1.5 flex items-center gap-1.5">
              <CopyButton text={text} label="Copy reply" />
              {usage && formatUsage(usage)}
            </span>
          )}
          {stopped && latest && <RetryButton chatId={chatId} />}
        </div>
      )}
    </div>
  );
}

/** The time shows only once the reply is slow, and is not read aloud at every tick. */
function Replying({ id, since, begun }: { id: string; since: number; begun: boolean }): ReactNode {
  return (
    <div role="status" aria-label="Replying" className="flex h-6 items-center gap-2 text-faint text-xs">
      <span className="size-2 animate-pulse rounded-full bg-accent" />
      <UnlessWaiting id={id}>
        <span aria-live="off" className="animate-late [animation-duration:2s]">
          {begun ? 'Writing' : 'Waiting for the model'} · <Duration from={since} />
        </span>
      </UnlessWaiting>
    </div>
  );
}

function RetryButton({ chatId }: { chatId: string }): ReactNode {
  const retry = useAction(api.chats.retry.mutationOptions({ onSuccess: focusComposer }));
  return (
    <Button size="sm" busy={retry.isPending} onClick={() => retry.mutate({ id: chatId })}>
      Try again
    </Button>
  );
}

function FailedReply({ error, retry }: { error: FailureRecord; retry: ReactNode }): ReactNode {
  const unconnected = error.code === 'no_provider';
  const actions = retry && (
    <>
      <Button size="sm" onClick={CONNECT_MODEL.run}>
        {unconnected ? 'Connect a model' : 'Model settings'}
      </Button>
      {retry}
    </>
  );
  if (!unconnected) return <ErrorNotice error={error} action={actions} />;
  return (
    <Notice title="Conversation needs a model" action={actions}>
      Many programs run without one: type / to choose.
    </Notice>
  );
}
