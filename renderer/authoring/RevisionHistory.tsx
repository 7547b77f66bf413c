import type { ReactNode } from 'react';

export function RevisionHistory({ name }: { name: string }): ReactNode {
  return <p>Revisions of {name}</p>;
}
