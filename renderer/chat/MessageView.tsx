import type { ReactNode } from 'react';
import type { Message } from '#shared/contract/chats';
import { FormCard } from './FormCard';
import { Reply } from './Reply';
import { Submission } from './Submission';

type MessageViewProps = {
  chatId: string;
  message: Message;
  latest: boolean;
  /** The last thing that the user wrote in this chat. */
  question?: string;
};

export function MessageView({ chatId, message, latest, question }: MessageViewProps): ReactNode {
  switch (message.kind) {
    case 'user':
      return <p className="bubble any-script whitespace-pre-wrap text-base">{message.text}</p>;
    case 'assistant':
      return <Reply chatId={chatId} message={message} question={latest ? question : undefined} />;
    case 'form':
      return message.runId ? (
        <Submission form={message} runId={message.runId} />
      ) : (
        <FormCard chatId={chatId} form={message} latest={latest} />
      );
  }
}
