import { lazy, type ReactNode, Suspense } from 'react';
import type { Message } from '#shared/contract/chats';
import { useStreamingText } from '../api/live';
import { ACTIONS } from '../app/actions';
import { Button } from '../ui/Button';
import { CopyButton } from '../ui/CopyButton';
import { formatUsage } from '../ui/format';
import { Markdown } from '../ui/Markdown';
import { ErrorNotice } from '../ui/Notice';
import { Loading } from '../ui/States';
import { FormCard } from './FormCard';

const RunCard = lazy(async () => ({ default: (await import('../runs/RunCard')).RunCard }));

export function MessageView({
  chatId,
  message,
  latest,
}: {
  chatId: string;
  message: Message;
  latest: boolean;
}): ReactNode {
  if (message.kind === 'assistant') return <Reply message={message} />;
  if (message.kind === 'user') {
    return (
      <p className="ml-auto w-fit max-w-[85%] whitespace-pre-wrap rounded-xl bg-active px-3.5 py-2 text-base wrap-anywhere">
        {message.text}
      </p>
    );
  }
  if (!message.runId) return <FormCard chatId={chatId} form={message} latest={latest} />;
  return (
    <Suspense fallback={<Loading />}>
      <RunCard runId={message.runId} />
    </Suspense>
  );
}

function Reply({ message }: { message: Message & { kind: 'assistant' } }): ReactNode {
  const { id, streaming, usage, error } = message;
  const streamed = useStreamingText(id);
  const text = (streaming && streamed) || message.text;
  const settings = (
    <Button size="sm" onClick={ACTIONS.models.run}>
      Model settings
    </Button>
  );
  return (
    <div aria-busy={streaming} className="space-y-2 empty:hidden">
      {text && <Markdown text={text} className="text-base" />}
      {streaming && (
        <div role="status" aria-label="Replying" className="my-2 size-2 animate-pulse rounded-full bg-accent" />
      )}
      <ErrorNotice error={error} action={settings} />
      {!streaming && text && (
        <div className="-ml-1.5 flex items-center gap-1.5 text-faint text-xs">
          <CopyButton text={text} label="Copy reply" />
          {usage && formatUsage(usage)}
        </div>
      )}
    </div>
  );
}
