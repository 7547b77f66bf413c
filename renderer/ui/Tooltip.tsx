import { Tooltip as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { Kbd } from './Kbd';

type TooltipProps = { content: ReactNode; shortcut?: string; side?: 'top' | 'right'; children: ReactElement };

export function Tooltip({ content, shortcut, side, children }: TooltipProps): ReactNode {
  return (
    <Radix.Root disableHoverableContent>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          side={side}
          sideOffset={6}
          collisionPadding={8}
          className="overlay flex max-w-72 gap-2 px-2 py-1 text-xs"
        >
          {content}
          {shortcut && <Kbd keys={shortcut} />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
