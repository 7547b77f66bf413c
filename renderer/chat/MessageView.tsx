import type { ReactNode } from 'react';
import type { Message } from '#shared/contract/chats';
import { FormCard } from './FormCard';
import { Reply } from './Reply';
import { Submission } from './Submission';

type MessageViewProps = { chatId: string; message: Message; latest: boolean };

export function MessageView({ chatId, message, latest }: MessageViewProps): ReactNode {
  switch (message.kind) {
    case 'user':
      return <p className="bubble any-script whitespace-pre-wrap text-base">{message.text}</p>;
    case 'assistant':
      return <Reply chatId={chatId} message={message} latest={latest} />;
    case 'form':
      return message.runId ? (
        <Submission form={message} runId={message.runId} />
      ) : (
        <FormCard chatId={chatId} form={message} />
      );
  }
}
