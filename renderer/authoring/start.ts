import { WandSparkles } from 'lucide-react';
import { create } from 'zustand';
import type { Action } from '../window/actions';
import { navigate } from '../window/navigation';

type StartDialog = 'new' | 'open' | 'describe';

/** The dialog that is open on the Author page. */
export const useStartDialog = create<{ dialog?: StartDialog }>(() => ({}));

export function startProgram(dialog: StartDialog): void {
  navigate({ page: 'authoring' });
  useStartDialog.setState({ dialog });
}

export const DESCRIBE_PROGRAM: Action = {
  label: 'Describe a program',
  icon: WandSparkles,
  run: () => startProgram('describe'),
};

export function closeStartDialog(): void {
  useStartDialog.setState({ dialog: undefined });
}
