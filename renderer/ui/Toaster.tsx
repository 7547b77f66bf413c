import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { IconButton } from './Button';
import { dismissToast, type Toast, useToasts } from './toast-store';

const SHOWN_MS = { success: 4000, danger: 8000 };
const READING_MS_PER_CHARACTER = 60;

/** Toasts take room of their own below the page, so that they cover nothing. */
export function Toaster(): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div aria-live="polite" className="shrink-0">
      {toasts.map((shown) => (
        <ToastStrip key={shown.message} toast={shown} />
      ))}
    </div>
  );
}

/** It stays long enough to be read, and for as long as the pointer is on it. */
function ToastStrip({ toast }: { toast: Toast }): ReactNode {
  const { tone, message } = toast;
  const [isHeld, setIsHeld] = useState(false);
  useEffect(() => {
    if (isHeld) return;
    const shownMs = Math.max(SHOWN_MS[toast.tone], toast.message.length * READING_MS_PER_CHARACTER);
    const timer = setTimeout(dismissToast, shownMs, toast.message);
    return () => clearTimeout(timer);
  }, [toast, isHeld]);
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className="card mt-2 flex animate-enter items-start gap-2.5 py-1.5 pr-2 pl-4"
      onPointerEnter={() => setIsHeld(true)}
      onPointerLeave={() => setIsHeld(false)}
    >
      {tone === 'danger' ? <CircleAlert className="mt-1 text-danger" /> : <CircleCheck className="mt-1 text-success" />}
      <p className="max-h-21 min-w-0 flex-1 overflow-y-auto py-0.5 wrap-anywhere">{message}</p>
      <IconButton icon={X} label="Dismiss" size="sm" onClick={() => dismissToast(message)} />
    </div>
  );
}
