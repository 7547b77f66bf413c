import { CircleStop, History, RotateCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Message } from '#shared/contract/chats';
import type { FailureRecord } from '#shared/failure';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { useStreamed } from '../api/live';
import { UnlessWaiting } from '../runs/UnlessWaiting';
import { Button } from '../ui/Button';
import { CopyButton } from '../ui/CopyButton';
import { formatUsage } from '../ui/format';
import { Markdown } from '../ui/Markdown';
import { ErrorNotice, Notice } from '../ui/Notice';
import { Reasoning } from '../ui/Reasoning';
import { Duration } from '../ui/Time';
import { CONNECT_MODEL } from '../window/actions';
import { focusComposer } from './Composer';

type ReplyProps = { chatId: string; message: Message & { kind: 'assistant' }; latest: boolean };

export function Reply({ chatId, message, latest }: ReplyProps): ReactNode {
  const { id, createdAt, streaming, usage, error, stopped, retried, withoutTools, withoutStart, summary } = message;
  const streamed = useStreamed(id);
  const { text, reasoning } = (streaming && streamed) || message;
  const ending = stopped ? 'Stopped' : retried && !error && 'Broke off, and was asked for again';
  const EndingIcon = stopped ? CircleStop : RotateCw;
  return (
    <div aria-busy={streaming} className="space-y-2 empty:hidden">
      {summary && <Reasoning label="Summary of earlier messages" text={summary.text} />}
      {reasoning && <Reasoning text={reasoning} thinking={streaming && !text} />}
      {text && <Markdown text={text} className="text-base" />}
      {streaming && (
        <Replying
          id={id}
          since={createdAt}
          doing={text ? 'Writing' : reasoning ? 'Thinking' : 'Waiting for the model'}
        />
      )}
      {withoutTools && latest && !error && <WithoutTools />}
      {error && <FailedReply error={error} retry={latest && <RetryButton chatId={chatId} />} />}
      {!streaming && (text || ending) && (
        <div className="flex min-h-6 flex-wrap items-center gap-x-3 text-faint text-xs">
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
          {withoutTools && !latest && (
            <span className="flex items-center gap-1.5">
              <TriangleAlert className="size-3.5" />
              Answered without tools
            </span>
          )}
          {withoutStart && latest && (
            <span className="flex items-center gap-1.5">
              <History className="size-3.5" />
              The model no longer sees the start of this chat in full
            </span>
          )}
          {stopped && latest && <RetryButton chatId={chatId} />}
        </div>
      )}
    </div>
  );
}

/** The time shows only once the reply is slow, and is not read aloud at every tick. */
function Replying({ id, since, doing }: { id: string; since: number; doing: string }): ReactNode {
  return (
    <div role="status" aria-label="Replying" className="flex h-6 items-center gap-2 text-faint text-xs">
      <span className="size-2 animate-pulse rounded-full bg-accent" />
      <UnlessWaiting id={id}>
        <span aria-live="off" className="animate-late [animation-duration:2s]">
          {doing} · <Duration from={since} />
        </span>
      </UnlessWaiting>
    </div>
  );
}

function WithoutTools(): ReactNode {
  const action = (
    <Button size="sm" onClick={CONNECT_MODEL.run}>
      Model settings
    </Button>
  );
  return (
    <Notice tone="warning" title="This model cannot call tools" action={action}>
      It cannot find programs or fill in their forms. Type / to choose one.
    </Notice>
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
