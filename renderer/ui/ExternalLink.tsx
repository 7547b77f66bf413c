import type { ReactNode } from 'react';
import { client } from '../api/client';
import { toast } from './toast-store';

/** Opens in the user's browser. Anything but a web address stays text. */
export function ExternalLink({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return children;
  return (
    <a
      href={href}
      title={href}
      target="_blank"
      rel="noreferrer"
      className="text-accent-fg underline underline-offset-2"
      onClick={(event) => {
        event.preventDefault();
        client.system.openLink({ url: href }).catch(toast.error);
      }}
    >
      {children}
    </a>
  );
}
