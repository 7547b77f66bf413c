import { useQuery } from '@tanstack/react-query';
import { useStore } from 'zustand';
import type { ProgramSummary } from '#shared/contract/catalog';
import { api, client, queryClient } from '../api/client';
import { createCatalogCache } from './catalog-cache';
import { isStarter } from './names';

export const catalog = createCatalogCache(client, queryClient);

const NONE: ProgramSummary[] = [];

export const usePrograms = (): ProgramSummary[] => useQuery(catalog.query).data?.programs ?? NONE;

/** Follows the user's latest choice at once, before the host has confirmed it. */
export function useIsFavorite(): (program: ProgramSummary) => boolean {
  const chosen = useStore(catalog.pending, (state) => state.favorites);
  return (program) => chosen.get(program.reference) ?? program.favorite;
}

export function useFormatLabel(): (format: string) => string {
  const { data } = useQuery(api.catalog.formats.queryOptions());
  return (format) => data?.find(({ id }) => id === format)?.label ?? format;
}

/** Starters come with the app, and have no authorization to take back. */
export const isRevocable = (program: ProgramSummary): boolean => !isStarter(program) && !needsAuthorizing(program);

export const needsAuthorizing = ({ obstacle }: ProgramSummary): boolean =>
  obstacle?.code === 'unauthorized' || obstacle?.code === 'revoked' || obstacle?.code === 'widened';
