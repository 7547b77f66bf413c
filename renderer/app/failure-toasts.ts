import { useEffect } from 'react';
import { queryClient } from '../api/client';
import { useRefusedWrite } from '../api/kept-writer';
import { toast } from '../ui/toast-store';

/** Shows a toast for each failed change whose caller does not show the error where it happened. */
export function useFailureToasts(): void {
  useEffect(() => useRefusedWrite.subscribe(({ error }) => toast.error(error)), []);
  useEffect(
    () =>
      queryClient.getMutationCache().subscribe((event) => {
        if (event.type !== 'updated' || event.action.type !== 'error') return;
        if (!event.mutation.meta?.inline) toast.error(event.action.error);
      }),
    [],
  );
}
