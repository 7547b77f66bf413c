import type { ReactNode } from 'react';

export function Backup(): ReactNode {
  return null;
}
