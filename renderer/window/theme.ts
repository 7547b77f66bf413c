import { QueryObserver } from '@tanstack/react-query';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Theme } from '#shared/themes';
import { api, client, queryClient } from '../api/client';
import { keptWriter } from '../api/kept-writer';

/** The host keeps the theme. This copy is for the first paint, before the host has answered. */
export const useTheme = create<{ theme: Theme }>()(
  persist(() => ({ theme: 'system' as Theme }), { name: 'repertoire.theme' }),
);

const write = keptWriter<Theme>('appearance', (_, theme) => client.system.setTheme({ theme }));

export function setTheme(theme: Theme): void {
  useTheme.setState({ theme });
  write('theme', theme);
}

export function followTheme(): void {
  const options = { ...api.system.theme.queryOptions(), notifyOnChangeProps: ['data' as const] };
  new QueryObserver(queryClient, options).subscribe(({ data: chosen }) => {
    const { theme } = useTheme.getState();
    if (chosen) useTheme.setState({ theme: write.typed.getState().get('theme') ?? chosen });
    // Version 0.1.0 kept the choice in the window alone.
    else if (chosen === null && theme !== 'system') setTheme(theme);
  });
}
