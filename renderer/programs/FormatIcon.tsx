import type { ReactNode } from 'react';
import { lookOf } from '../formats';

export function FormatIcon({ format, className }: { format: string; className?: string }): ReactNode {
  const { icon: Icon } = lookOf(format);
  return <Icon className={className} />;
}
