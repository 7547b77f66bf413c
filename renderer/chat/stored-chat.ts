import { skipToken, useQuery } from '@tanstack/react-query';
import type { Chat } from '#shared/contract/chats';
import { api, queryClient } from '../api/client';

/** The window's copy of a chat as it stands at this render, which one handed down by the page may not be. */
export const useStoredChat = (id?: string): Chat | undefined =>
  useQuery(api.chats.show.queryOptions({ input: id ? { id } : skipToken, refetchOnMount: false })).data;

/** Gives that copy a change which the host has taken. A read that is under way may predate it, and so ends first. */
export async function changeStoredChat(id: string, change: (chat: Chat) => Chat): Promise<void> {
  const queryKey = api.chats.show.queryKey({ input: { id } });
  await queryClient.refetchQueries({ queryKey, fetchStatus: 'fetching' }, { cancelRefetch: false });
  queryClient.setQueryData(queryKey, (chat) => chat && change(chat));
}
