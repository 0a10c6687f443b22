import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n/common";
import { useAction } from "./async";
import { Button, IconButton } from "./Button";
import { Notice } from "./marks";

interface Props {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

interface ModalProps extends Props {
  class?: string;
  /** It holds typing, which a stray click beside it must not lose. */
  firm?: boolean;
}

/** Is open for as long as it is drawn. The browser traps the focus, and gives it back. */
export function Modal({ title, onClose, children, class: look = "dialog", firm }: ModalProps) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  function onMouseDown({ target, offsetX: x, offsetY: y }: MouseEvent) {
    const dialog = ref.current;
    if (firm || !dialog || target !== dialog) return;
    if (x < 0 || y < 0 || x > dialog.offsetWidth || y > dialog.offsetHeight) onClose();
  }
  return (
    <dialog ref={ref} class={look} aria-label={title} onClose={onClose} onMouseDown={onMouseDown}>
      {children}
    </dialog>
  );
}

function Heading({ title, onClose }: Omit<Props, "children">) {
  return (
    <header class="row">
      <h2 class="grow">{title}</h2>
      <IconButton icon="close" label={t("close")} onClick={onClose} />
    </header>
  );
}

/** A modal with nothing to submit. */
export function Sheet({ children, ...props }: Props) {
  return (
    <Modal {...props}>
      <div class="dialog-body stack">
        <Heading {...props} />
        {children}
      </div>
    </Modal>
  );
}

interface FormProps extends Props {
  /** The words on the button that submits. */
  action: string;
  danger?: boolean;
  /** There is nothing to submit yet. */
  disabled?: boolean;
  /** The dialog closes if this succeeds, and shows its error if not. */
  onSubmit: () => Promise<unknown>;
}

/** A form, or a question to confirm, in a modal. */
export function Dialog({ title, action, danger, disabled, onSubmit, onClose, children }: FormProps) {
  const { busy, error, run } = useAction();
  async function submit(event: Event) {
    event.preventDefault();
    if (await run(onSubmit)) onClose();
  }
  return (
    <Modal title={title} onClose={onClose} firm>
      <form class="dialog-body stack" onSubmit={submit}>
        <Heading title={title} onClose={onClose} />
        {children}
        <footer class="dialog-actions row wrap">
          <Notice>{error}</Notice>
          <Button onClick={onClose}>{t("cancel")}</Button>
          <Button type="submit" kind={danger ? "danger" : "primary"} disabled={busy || disabled}>
            {action}
          </Button>
        </footer>
      </form>
    </Modal>
  );
}
