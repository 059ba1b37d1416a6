import { signal } from "@preact/signals";
import { log } from "../../api/log";
import { randomId } from "../../api/storage";

/** The places that Back and Forward move between, kept in step with the browser's history. */
export class Trail<Place> {
  readonly place;
  readonly depth = signal(0);
  private places: Place[];
  // Marks our history entries. Those of an earlier task or page load lead to the first place.
  private readonly id = randomId();
  private leaving = false;

  constructor(readonly first: Place) {
    this.places = [first];
    this.place = signal(first);
  }

  /** Follows the browser's buttons until `signal` aborts. */
  listen(signal: AbortSignal): void {
    history.replaceState(this.state(0), "");
    addEventListener("popstate", (event) => this.arrive(event.state), { signal });
  }

  get previous(): Place | undefined {
    return this.places[this.depth.value - 1];
  }

  push(place: Place): void {
    this.places = [...this.places.slice(0, this.depth.value + 1), place];
    history.pushState(this.state(this.depth.value + 1), "");
    this.moveTo(this.depth.value + 1);
  }

  replace(place: Place): void {
    this.places[this.depth.value] = place;
    this.moveTo(this.depth.value);
  }

  back(): void {
    // The browser goes back later, and a second call before then could leave the app.
    if (this.leaving || !this.depth.value) return;
    this.leaving = true;
    history.back();
  }

  private state(depth: number) {
    return { trail: this.id, depth };
  }

  private arrive(state: { trail?: string; depth: number } | null): void {
    this.leaving = false;
    const depth = state?.trail === this.id ? state.depth : 0;
    if (depth !== this.depth.value) log(depth < this.depth.value ? "back" : "forward");
    this.moveTo(depth);
  }

  private moveTo(depth: number): void {
    this.depth.value = depth;
    this.place.value = this.places[depth] ?? this.first;
  }
}
