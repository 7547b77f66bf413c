import type { ReactNode } from 'react';

/** Cut at its start, since twins' paths mostly differ at the end. */
export function TwinPath({ path }: { path: string }): ReactNode {
  return (
    <span dir="rtl" title={path} className="block truncate text-left text-faint text-xs">
      <bdi dir="ltr">{path}</bdi>
    </span>
  );
}
