import type { ReactNode } from 'react';
import type { Stranded } from '#shared/contract/authoring';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';
import { navigate } from '../window/navigation';

/** `children` are further remedies. */
export function LeftBehindNotice({ path, files, children }: Stranded & { children?: ReactNode }): ReactNode {
  const choices = (
    <>
      <Button size="sm" onClick={() => navigate({ page: 'authoring', path })}>
        Show
      </Button>
      {children}
    </>
  );
  return (
    <Notice tone="warning" title={`Unsaved text of ${files.join(', ')} was left behind`} action={choices}>
      {path} is no longer there.
    </Notice>
  );
}
