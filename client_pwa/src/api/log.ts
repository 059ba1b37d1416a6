// The interaction log. Events wait in an outbox that outlives the page until the server has committed them.
import { ApiError } from "./http";
import { request, socket } from "./socket";
import { forget, keysStartingWith, randomId, recall, remember } from "./storage";

export interface Context {
  device: string;
  who?: string;
  attempt?: string | number;
}

interface LogEvent {
  id: string;
  type: string;
  client_time: number;
  context: Context;
  data: object;
}

const BATCH = 100;
const DELAY_MS = 250;
const RETRY_MS = 3_000;
// One key for each event, so that two tabs cannot overwrite each other's.
const OUTBOX = "outbox.";

const device = recall<string>("device") ?? randomId();
remember("device", device);

let context: Context = { device };
let outbox = keysStartingWith(OUTBOX)
  .flatMap((key) => recall<LogEvent>(key) ?? [])
  .sort((a, b) => a.client_time - b.client_time);
let timer: number | undefined;
let sending = Promise.resolve();

/** Says whose events follow. Those already made keep the context they were made in. */
export function setContext(next: Omit<Context, "device">): void {
  context = { device, ...next };
}

export function getContext(): Context {
  return context;
}

export function log(type: string, data: object = {}): void {
  const event = { id: randomId(), type, client_time: Date.now(), context, data };
  outbox.push(event);
  remember(OUTBOX + event.id, event);
  timer ??= window.setTimeout(flush, DELAY_MS);
}

/** Sends what is waiting. Never rejects: without a connection the events stay for the next one. */
export function flush(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  sending = sending.then(sendAll);
  return sending;
}

async function sendAll(): Promise<void> {
  // After a refusal events go singly, so that a bad one cannot hold back or take down the others.
  let size = BATCH;
  while (outbox.length && socket.connected) {
    const events = outbox.slice(0, size);
    try {
      await request("log", { events });
    } catch (error) {
      if (error instanceof ApiError && error.status === 0) break;
      if (events.length > 1) {
        size = 1;
        continue;
      }
      // It stays in storage, and the next page load offers it again.
      console.warn("The server refused a log event.", error);
      outbox = outbox.slice(1);
      continue;
    }
    outbox = outbox.slice(events.length);
    for (const event of events) forget(OUTBOX + event.id);
  }
  if (outbox.length && socket.connected) timer ??= window.setTimeout(flush, RETRY_MS);
}

socket.on("connect", flush);
