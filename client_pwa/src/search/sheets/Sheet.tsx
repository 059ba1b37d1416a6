import type { ComponentChildren } from "preact";
import { Dialog } from "../../ui/Dialog";
import { IconButton } from "../../ui/Icon";
import { useStore } from "../state/store";

/** Without `onClose` it is the store's own sheet. */
export function Sheet({ title, onClose, children }: { title: string; onClose?(): void; children: ComponentChildren }) {
  const store = useStore();
  const close = onClose ?? (() => store.show(null));
  return (
    <Dialog label={title} class="sheet" onClose={close}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={close} />
      </header>
      {children}
    </Dialog>
  );
}
