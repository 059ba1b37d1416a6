import { messageOf, postBytes, postJson } from "../../api/http";
import { log } from "../../api/log";
import type { Picture } from "../../api/types";
import { MOST } from "./draft";
import type { Store } from "./store";

const LONG_SIDE = 768;
const MOST_BYTES = 20 * 1024 * 1024;

/** The encoder sees a few hundred pixels, so a camera's megabytes and its place tags need not travel. */
async function shrink(file: File): Promise<Blob | null> {
  const picture = await createImageBitmap(file).catch(() => null);
  if (!picture) return null;
  const scale = Math.min(1, LONG_SIDE / Math.max(picture.width, picture.height));
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(picture.width * scale);
  canvas.height = Math.ceil(picture.height * scale);
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.imageSmoothingQuality = "high";
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
}

async function upload(file: File): Promise<Picture> {
  // The server reads formats that some browsers do not, such as HEIC.
  const body = (await shrink(file)) ?? file;
  if (body.size > MOST_BYTES) throw new Error(`${file.name} is not a picture of 20 MB or less. Choose a JPEG or PNG.`);
  return postBytes("/api/pictures", body);
}

export function addPicture(store: Store, picture: Picture, source: string): void {
  if (store.lifetime.signal.aborted) return;
  log("picture", { id: picture.id, source });
  store.change((draft) => ({ ...draft, pictures: [...draft.pictures, picture].slice(-MOST.pictures) }));
}

export async function searchByPictures(store: Store, files: File[], source: string): Promise<void> {
  if (!store.can("pictures") || !files.length) return;
  store.notice.value = { text: "Reading your picture…" };
  try {
    for (const file of files.slice(0, MOST.pictures)) addPicture(store, await upload(file), source);
    store.notice.value = null;
  } catch (error) {
    store.notice.value = { text: messageOf(error) };
  }
}

export function isAddress(store: Store, text: string): boolean {
  return store.can("pictures") && store.can("outside") && /^https?:\/\/\S+$/i.test(text.trim());
}

/** Says whether there was a picture at the address. */
export async function searchByAddress(store: Store, address: string): Promise<boolean> {
  store.notice.value = { text: "Fetching that picture…" };
  try {
    const picture = await postJson<Picture>("/api/pictures/fetch", { address: address.trim() });
    store.page.typed.value = store.page.typed.value.replace(address.trim(), "").trim();
    addPicture(store, picture, "address");
    store.notice.value = null;
    return true;
  } catch (error) {
    store.notice.value = { text: messageOf(error) };
    return false;
  }
}

/** Takes pictures that are pasted or dropped anywhere on the page. */
export function listenForPictures(store: Store): void {
  const options = { signal: store.lifetime.signal };
  const take = (event: Event, data: DataTransfer | null, source: string) => {
    if (!data?.files.length) return;
    event.preventDefault();
    store.show(null);
    searchByPictures(store, [...data.files], source);
  };
  addEventListener("paste", (event) => take(event, event.clipboardData, "paste"), options);
  addEventListener("drop", (event) => take(event, event.dataTransfer, "drop"), options);
  addEventListener("dragover", (event) => event.preventDefault(), options);
}
