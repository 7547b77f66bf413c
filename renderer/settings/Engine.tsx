import type { ReactNode } from 'react';

export function Engine(): ReactNode {
  return null;
}
