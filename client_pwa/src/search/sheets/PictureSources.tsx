import { Icon, type IconName } from "../../ui/Icon";
import { searchByPictures } from "../state/pictures";
import { useStore } from "../state/store";

function PictureSource({ source, icon, label }: { source: "camera" | "library"; icon: IconName; label: string }) {
  const store = useStore();
  return (
    <label class="action">
      <Icon name={icon} />
      {label}
      <input
        class="visually-hidden"
        type="file"
        accept="image/*"
        capture={source === "camera" ? "environment" : undefined}
        onChange={(event) => {
          searchByPictures(store, [...(event.currentTarget.files ?? [])], source);
          store.show(null);
        }}
      />
    </label>
  );
}

export function PictureSources() {
  const store = useStore();
  const [pictures, outside] = [store.can("pictures"), store.can("pictures") && store.can("outside")];
  return (
    <>
      <div class="actions">
        {pictures && <PictureSource source="camera" icon="camera" label="Take a photo" />}
        {pictures && <PictureSource source="library" icon="picture" label="Choose a picture" />}
        {store.can("sketch") && (
          <button type="button" class="action" onClick={() => store.show({ name: "sketch" })}>
            <Icon name="brush" />
            Paint a sketch
          </button>
        )}
        {outside && store.summary.value.image_search !== "off" && (
          <button type="button" class="action" onClick={() => store.show({ name: "look_up" })}>
            <Icon name="search" />
            Look up a word
          </button>
        )}
      </div>
      {pictures && (
        <p class="muted">
          You can also paste or drop a picture anywhere on this page
          {outside && ", or paste its web address into the search box"}.
        </p>
      )}
    </>
  );
}
