import { Pencil } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { useAction } from '../../api/action';
import { Button } from '../../ui/Button';
import { navigate } from '../../window/navigation';
import { editablePath, isEditable, useSource } from './source';

/** Opens a run's program in the editor, with the run beside the code. */
export function FixButton({ runId, ...look }: ComponentProps<typeof Button> & { runId: string }): ReactNode {
  const source = useSource(runId);
  const open = useAction({
    mutationFn: () => editablePath(source),
    onSuccess: (path) => navigate({ page: 'authoring', path, run: runId }),
  });
  if (!isEditable(source)) return null;
  return (
    <Button icon={Pencil} busy={open.isPending} onClick={() => open.mutate()} {...look}>
      {source.path ? 'Fix in the editor' : 'Fix a copy in the editor'}
    </Button>
  );
}
