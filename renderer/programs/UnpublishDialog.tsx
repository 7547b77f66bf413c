import type { ReactNode } from 'react';
import { client } from '../api/client';
import { ConfirmDialog } from '../ui/Dialog';
import { catalog } from './catalog';

export function UnpublishDialog({ name, onClose }: { name: string; onClose(): void }): ReactNode {
  return (
    <ConfirmDialog
      danger
      title={`Unpublish ${name}?`}
      description="It leaves the catalog, and triggers that pin it stop. Published programs that call it keep their pinned revision, and a working copy in a bound checkout stays listed. Its revisions and runs are kept, and publishing it again continues its history."
      action="Unpublish"
      onConfirm={() => client.catalog.unpublish({ name }).then(catalog.reload)}
      onClose={onClose}
    />
  );
}
