import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { IconButton } from './Button';
import { dismissToast, type Toast, useToasts } from './toast-store';

const SUCCESS_MS = 4000;

export function Toaster(): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div
      aria-live="polite"
      className="pointer-events-auto fixed inset-x-0 top-2.5 z-60 mx-auto flex w-88 flex-col gap-2"
    >
      {toasts.map((shown) => (
        <ToastCard key={shown.message} {...shown} />
      ))}
    </div>
  );
}

/** An error stays until it is dismissed, since it says what to do. */
function ToastCard({ tone, message }: Toast): ReactNode {
  useEffect(() => {
    if (tone === 'danger') return;
    const timer = setTimeout(dismissToast, SUCCESS_MS, message);
    return () => clearTimeout(timer);
  }, [tone, message]);
  return (
    <div role={tone === 'danger' ? 'alert' : 'status'} className="overlay flex items-start gap-2.5 py-2 pr-2 pl-3">
      {tone === 'danger' ? <CircleAlert className="mt-1 text-danger" /> : <CircleCheck className="mt-1 text-success" />}
      <p className="min-w-0 flex-1 py-0.5 wrap-anywhere">{message}</p>
      <IconButton icon={X} label="Dismiss" size="sm" onClick={() => dismissToast(message)} />
    </div>
  );
}
