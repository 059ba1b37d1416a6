import { IconButton } from "../../ui/Icon";
import { useFocusWhileOpen } from "../gestures/focus";
import { titleOf } from "../state/hit";
import { useStore } from "../state/store";
import { AnswerButton } from "./Buttons";
import { factsOf } from "./Entries";
import { Message } from "./Results";
import { Tile } from "./Tile";

/** The candidates side by side, large and uncropped. */
export function Shortlist({ covered }: { covered: boolean }) {
  const store = useStore();
  const hits = store.shortlist.value;
  return (
    <section class="screen" aria-label="Shortlist" inert={covered} ref={useFocusWhileOpen()} tabIndex={-1}>
      <header class="screen-top">
        <IconButton icon="back" label="Back" class="strong" onClick={() => store.trail.back()} />
        <h2>Shortlist</h2>
      </header>
      {hits.length ? (
        <div class="shortlist scroller">
          {hits.map((hit) => (
            <article key={hit.id} class="result">
              <Tile hit={hit} lead />
              <header>
                <div class="words">
                  <h2>{titleOf(hit)}</h2>
                  <p>{hit.result && factsOf(hit.result)}</p>
                </div>
                <AnswerButton hit={hit} />
                <IconButton icon="close" label={`Remove ${titleOf(hit)}`} onClick={() => store.toggleShortlist(hit)} />
              </header>
            </article>
          ))}
        </div>
      ) : (
        <Message icon="shortlist" title="Nothing on the shortlist">
          <p class="muted">Choose Shortlist in a result’s options to compare it here.</p>
        </Message>
      )}
    </section>
  );
}
