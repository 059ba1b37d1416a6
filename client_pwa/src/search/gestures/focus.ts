import { useLayoutEffect, useRef } from "preact/hooks";

/** Gives the focus to a screen that covers another, and hands it back on leaving. */
export function useFocusWhileOpen() {
  const screen = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const before = document.activeElement;
    screen.current?.focus({ preventScroll: true });
    // What lies below is inert until this render is over. A text field is left alone, as it would raise the keyboard.
    return () => queueMicrotask(() => before instanceof HTMLButtonElement && before.focus({ preventScroll: true }));
  }, []);
  return screen;
}
