import { X } from 'lucide-preact';
import { render, type ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button, IconButton } from './buttons';

interface DialogProps {
  title: string;
  /** Escape, or the close button. The dialog is open for as long as it is rendered. */
  onClose(): void;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** Keeps a `<dialog>` modal while it is mounted. The browser traps the focus and gives it back. */
export function useModal(onClose: () => void) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current!;
    dialog.showModal();
    return () => dialog.close();
  }, []);
  return { ref, onCancel: onClose };
}

export function Dialog({ title, onClose, actions, children }: DialogProps) {
  return (
    <dialog class="dialog" aria-label={title} {...useModal(onClose)}>
      <div class="dialog-head">
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      <div class="dialog-body stack">{children}</div>
      {actions && <div class="dialog-actions">{actions}</div>}
    </dialog>
  );
}

/** Shows a dialog from outside any component, and resolves with what it is closed with. */
export function showDialog<Result = void>(
  draw: (close: (result?: Result) => void) => ComponentChildren,
): Promise<Result | undefined> {
  const host = document.body.appendChild(document.createElement('div'));
  return new Promise((resolve) => {
    const close = (result?: Result) => {
      render(null, host);
      host.remove();
      resolve(result);
    };
    render(draw(close), host);
  });
}

interface Confirmation {
  title: string;
  message: ComponentChildren;
  /** The verb on the button. */
  confirm: string;
  danger?: boolean;
}

export async function confirmDialog({ title, message, confirm, danger }: Confirmation): Promise<boolean> {
  const confirmed = await showDialog<boolean>((close) => (
    <Dialog
      title={title}
      onClose={() => close()}
      actions={
        <>
          <Button onClick={() => close()}>Cancel</Button>
          <Button kind={danger ? 'danger' : 'primary'} onClick={() => close(true)}>
            {confirm}
          </Button>
        </>
      }
    >
      <p>{message}</p>
    </Dialog>
  ));
  return confirmed === true;
}
