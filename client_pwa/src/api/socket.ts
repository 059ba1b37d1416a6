import { signal } from "@preact/signals";
import { io } from "socket.io-client";
import { ApiError, UNREACHABLE } from "./http";

const REPLY_TIMEOUT_MS = 30_000;
const SUSPENDED_AFTER_MS = 5_000;

/** "refused" means that the server no longer accepts this browser's token. */
export const connection = signal<"connecting" | "online" | "reconnecting" | "refused">("connecting");

export const socket = io({
  autoConnect: false,
  transports: ["websocket", "polling"],
  tryAllTransports: true,
  reconnectionDelay: 400,
  reconnectionDelayMax: 2_000,
});

socket.on("connect", () => {
  connection.value = "online";
});
socket.on("disconnect", (reason) => {
  connection.value = "reconnecting";
  if (reason === "io server disconnect") socket.connect();
});
socket.on("connect_error", () => {
  connection.value = socket.active ? "reconnecting" : "refused";
});

/** Opens a fresh connection, which carries the cookies as they are now. */
export function reconnect(): void {
  socket.disconnect().connect();
}

// iOS suspends the socket of a hidden page, and it can still look open on waking.
let hiddenAt = 0;
document.addEventListener("visibilitychange", () => {
  if (document.hidden) hiddenAt = Date.now();
  else if (socket.active && hiddenAt && Date.now() - hiddenAt > SUSPENDED_AFTER_MS) reconnect();
});

/** Sends an event and gives the server's answer. Throws ApiError, with status 0 if none came. */
export async function request<T>(event: string, payload: unknown = {}): Promise<T> {
  const answer = await socket
    .timeout(REPLY_TIMEOUT_MS)
    .emitWithAck(event, payload)
    .catch(() => {
      throw new ApiError(UNREACHABLE, 0);
    });
  if (answer?.error) throw new ApiError(answer.error, 400);
  return answer;
}
