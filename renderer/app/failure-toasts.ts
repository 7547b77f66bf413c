import { useEffect } from 'react';
import { queryClient } from '../api/client';
import { toast } from '../ui/toast-store';

/** Shows a toast for each failed mutation whose caller does not show the error where it happened. */
export function useFailureToasts(): void {
  useEffect(
    () =>
      queryClient.getMutationCache().subscribe((event) => {
        if (event.type !== 'updated' || event.action.type !== 'error') return;
        if (!event.mutation.meta?.inline) toast.error(event.action.error);
      }),
    [],
  );
}
