import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ComponentProps, type MouseEvent, type ReactNode, useState } from 'react';
import { useAction } from '../api/action';
import { Button } from './Button';
import { isComposing } from './keyboard';
import { ErrorNotice } from './Notice';
import { useSettled } from './presses';

type ModalProps = ComponentProps<typeof Radix.Content> & {
  /** It stands along the window's left edge. */
  drawer?: boolean;
  /** A click outside neither closes it nor takes its focus. */
  sticky?: boolean;
  onClose(): void;
};

/** A menu is gone once its item is chosen, so its button stands for it. */
function focusedControl(): Element | null {
  const menuButton = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return menuButton ? document.getElementById(menuButton) : document.activeElement;
}

/** A bare modal box, open for as long as it is rendered. The focus then returns to where it was, or else to the page. */
export function Modal({ drawer, sticky, onClose, className, ...rest }: ModalProps): ReactNode {
  const [opener] = useState(focusedControl);
  const isSettled = useSettled(true);
  // The second half of the double click that opened it must neither take the focus from its first field, nor close it.
  const keepFocus = (event: MouseEvent): void => {
    if (!isSettled && event.detail > 1) event.preventDefault();
  };
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-50 bg-scrim" onMouseDown={(event) => event.preventDefault()} />
        <Radix.Content
          className={clsx(
            'overlay fixed flex flex-col',
            drawer ? 'inset-y-2 left-2' : 'inset-x-0 top-[10vh] mx-auto max-h-[84vh] max-w-[92vw]',
            className,
          )}
          onEscapeKeyDown={(event) => {
            const isForSuggestions = event.target instanceof Element && event.target.matches('[data-suggesting=true]');
            if (isComposing(event) || isForSuggestions) event.preventDefault();
          }}
          onMouseDown={keepFocus}
          onPointerDownOutside={(event) => (isSettled && !sticky) || event.preventDefault()}
          onCloseAutoFocus={() => {
            for (const place of [opener, document.querySelector('main')]) {
              if (document.activeElement === document.body && place instanceof HTMLElement) place.focus();
            }
          }}
          {...rest}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}

type DialogProps = {
  title: string;
  icon?: ReactNode;
  description?: ReactNode;
  onClose(): void;
  wide?: boolean;
  /** Why its action failed. It stays in view however tall the content is. */
  error?: unknown;
  /** Buttons, the main one last. */
  footer?: ReactNode;
  children?: ReactNode;
};

/**
 * Open for as long as it is rendered. Once it is typed in, or a link in it is followed, the click that brings the
 * window back does not close it.
 */
export function Dialog({ title, icon, description, onClose, wide, error, footer, children }: DialogProps): ReactNode {
  const [isInUse, setInUse] = useState(false);
  return (
    <Modal
      sticky={isInUse}
      onChange={() => setInUse(true)}
      onClick={({ target }) => target instanceof HTMLAnchorElement && setInUse(true)}
      onClose={onClose}
      className={wide ? 'w-160' : 'w-116'}
      {...(!description && { 'aria-describedby': undefined })}
    >
      <div className="flex items-center gap-3 px-5 pt-4 pr-12 pb-3">
        {icon}
        <div className="min-w-0 flex-1">
          <Radix.Title className="font-semibold text-base wrap-anywhere">{title}</Radix.Title>
          {description && (
            <Radix.Description className={clsx('text-muted wrap-anywhere', !icon && 'mt-1')}>
              {description}
            </Radix.Description>
          )}
        </div>
      </div>
      {children && <div className="min-h-0 scroll-py-8 overflow-y-auto px-5 pt-1 pb-5 empty:p-1">{children}</div>}
      <ErrorNotice error={error} className="mx-5 mb-4 max-h-48 shrink-0 overflow-y-auto" />
      {footer && <div className="flex items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>}
      <Button variant="ghost" icon={X} aria-label="Close" className="absolute top-3 right-3" onClick={onClose} />
    </Modal>
  );
}

type ConfirmProps = Omit<DialogProps, 'error' | 'footer'> & {
  action: string;
  danger?: boolean;
  /** Confirming gives trust or consent. */
  grants?: boolean;
  onConfirm(): Promise<unknown>;
};

/** Closes when `onConfirm` succeeds, and shows its failure otherwise. */
export function ConfirmDialog({ action, danger, grants, onConfirm, children, ...dialog }: ConfirmProps): ReactNode {
  const confirm = useAction({
    mutationFn: () => onConfirm(),
    onSuccess: () => dialog.onClose(),
    meta: { inline: true },
  });
  const footer = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button
        variant={danger ? 'danger' : 'primary'}
        grants={grants}
        busy={confirm.isPending}
        onClick={() => confirm.mutate()}
      >
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} error={confirm.error} footer={footer}>
      {children && <div className="space-y-3">{children}</div>}
    </Dialog>
  );
}
