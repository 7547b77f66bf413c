import type { ReactNode } from 'react';

export function ProgramOutcomes(_props: { name: string }): ReactNode {
  return null;
}
