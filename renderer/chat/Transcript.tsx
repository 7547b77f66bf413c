import { type ReactNode, useEffect, useRef } from 'react';

/** How near the end, in pixels, still counts as reading the latest message. */
const NEAR_END = 48;

/** Goes to the end at each `turn` of the user's, and follows what then arrives unless the reader has scrolled up. */
export function Transcript({ turn, children }: { turn?: string; children: ReactNode }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const box = scroller.current;
    const messages = box?.firstElementChild;
    if (!box || !messages) return;
    let height = 0;
    const observer = new ResizeObserver(() => {
      const wasAtEnd = height - box.scrollTop - box.clientHeight < NEAR_END;
      const growth = messages.clientHeight - height;
      height = messages.clientHeight;
      if (!wasAtEnd) return;
      // A long result that arrives whole is read from its start.
      if (growth > box.clientHeight) messages.lastElementChild?.scrollIntoView({ block: 'start' });
      else box.scrollTop = height;
      // A form taller than the window must not carry the field being typed in out of view.
      if (box.contains(document.activeElement)) document.activeElement?.scrollIntoView({ block: 'nearest' });
    });
    observer.observe(messages);
    return () => observer.disconnect();
  }, [turn]);
  return (
    <div
      ref={scroller}
      role="log"
      aria-label="Messages"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
      tabIndex={0}
      className="relative mb-3 min-h-0 flex-1 scroll-py-24 overflow-y-auto px-6 -outline-offset-2"
    >
      <div className="mx-auto max-w-180 space-y-5 pt-6 pb-3">{children}</div>
    </div>
  );
}
