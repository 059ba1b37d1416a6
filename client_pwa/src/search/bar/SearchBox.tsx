import { useRef } from "preact/hooks";
import { Icon, IconButton } from "../../ui/Icon";
import { MOST } from "../state/draft";
import { isAddress, searchByAddress } from "../state/pictures";
import { useStore } from "../state/store";

function TextField() {
  const store = useStore();
  const input = useRef<HTMLInputElement>(null);
  const { typed } = store.page;

  function submit(event: Event) {
    event.preventDefault();
    store.typing.submit();
    // Puts a tablet's keyboard away, and hands the keys to the results.
    input.current?.blur();
  }

  function clear() {
    store.typing.input("");
    input.current?.focus();
  }

  return (
    <form onSubmit={submit}>
      <button type="submit" class="icon-button" aria-label="Search">
        <Icon name="search" />
      </button>
      <input
        ref={input}
        type="search"
        aria-label="Describe what you are looking for"
        placeholder="Describe what you remember"
        enterkeyhint="search"
        autocapitalize="off"
        autocomplete="off"
        autocorrect="off"
        maxLength={MOST.text}
        value={typed.value}
        onInput={(event) => store.typing.input(event.currentTarget.value)}
        onPaste={(event) => {
          const pasted = event.clipboardData?.getData("text") ?? "";
          if (!isAddress(store, pasted) || event.clipboardData?.files.length) return;
          event.preventDefault();
          searchByAddress(store, pasted).then(
            (found) => found || store.typing.input(`${typed.value} ${pasted}`.trim()),
          );
        }}
        onFocus={() => store.typing.focus()}
        onKeyDown={(event) => {
          if (event.key !== "Escape") return;
          event.preventDefault();
          event.currentTarget.blur();
        }}
      />
      {typed.value && <IconButton icon="close" label="Clear the words" onClick={clear} />}
    </form>
  );
}

export function SearchBox() {
  const store = useStore();
  return (
    <search class="search-bar">
      {store.page !== store.trail.first.page && (
        <IconButton icon="back" label="Back" class="strong" onClick={() => store.trail.back()} />
      )}
      <div class="search-box">
        {store.can("text") ? <TextField /> : <h2>{store.summary.value.name}</h2>}
        {(store.can("pictures") || store.can("sketch")) && (
          <IconButton icon="camera" label="Search by picture" onClick={() => store.show({ name: "picture" })} />
        )}
      </div>
    </search>
  );
}
