import { create } from 'zustand';
import { navigate } from '../window/navigation';

type StartDialog = 'new' | 'open' | 'describe';

/** The dialog that is open on the Author page. */
export const useStartDialog = create<{ dialog?: StartDialog }>(() => ({}));

export function startProgram(dialog: StartDialog): void {
  navigate({ page: 'authoring' });
  useStartDialog.setState({ dialog });
}

export function closeStartDialog(): void {
  useStartDialog.setState({ dialog: undefined });
}
