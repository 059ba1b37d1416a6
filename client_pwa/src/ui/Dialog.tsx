import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  /** Called for Escape and for a tap outside. */
  onClose(): void;
  class?: string;
  children: ComponentChildren;
}

/** A modal dialog that is open for as long as it is rendered. */
export function Dialog({ label, onClose, class: extra = "", children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);

  function closeIfOutside(event: MouseEvent) {
    if (!dialog.current || event.target !== dialog.current) return;
    const { left, right, top, bottom } = dialog.current.getBoundingClientRect();
    if (event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom) onClose();
  }

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape arrives as the cancel event.
    <dialog
      ref={dialog}
      class={`dialog ${extra}`}
      aria-label={label}
      onClick={closeIfOutside}
      onCancel={(event) => {
        event.preventDefault();
        onClose();
      }}
    >
      {children}
    </dialog>
  );
}
