import { Pencil } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { useAction } from '../../api/action';
import { Button } from '../../ui/Button';
import { navigate } from '../../window/navigation';
import { editablePath, isEditable, useSource } from './source';

type FixButtonProps = ComponentProps<typeof Button> & {
  runId: string;
  /** Where a person has said that its code is. */
  path?: string;
};

/** Opens a run's program in the editor, with the run beside the code. */
export function FixButton({ runId, path: given, ...look }: FixButtonProps): ReactNode {
  const known = useSource(runId);
  const source = { ...known, path: given ?? known.path };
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
