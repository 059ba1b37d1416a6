import { useFocusWhileOpen } from "../gestures/focus";
import type { Hit } from "../state/hit";
import { useDetails } from "./details";
import { Photo } from "./Photo";
import { Player } from "./Player";

/** One item, over the results. It shows the thumbnail at once and fills in the rest. */
export function Viewer({ hit }: { hit: Hit }) {
  const { details, error } = useDetails(hit.id);
  const Content = hit.kind === "photo" ? Photo : Player;
  const label = hit.kind === "photo" ? "Photo" : "Player";
  return (
    <section class="screen viewer dark" aria-label={label} ref={useFocusWhileOpen()} tabIndex={-1}>
      <Content
        hit={details ? { ...hit, item: details.item, title: details.title } : hit}
        details={details}
        error={error}
      />
    </section>
  );
}
