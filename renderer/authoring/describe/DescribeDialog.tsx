import type { ReactNode } from 'react';

export function DescribeDialog(_props: { revise?: string; onClose(): void }): ReactNode {
  return null;
}
