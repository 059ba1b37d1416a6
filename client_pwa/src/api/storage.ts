// localStorage throws when it is full or blocked. Nothing kept there may stop a search.

const PREFIX = "tapseek.";

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function recall<T>(key: string): T | undefined {
  return attempt(() => JSON.parse(localStorage.getItem(PREFIX + key) ?? ""));
}

export function remember(key: string, value: unknown): void {
  attempt(() => localStorage.setItem(PREFIX + key, JSON.stringify(value)));
}

export function forget(key: string): void {
  attempt(() => localStorage.removeItem(PREFIX + key));
}

export function keysStartingWith(start: string): string[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys.filter((key) => key.startsWith(PREFIX + start)).map((key) => key.slice(PREFIX.length));
}

/** crypto.randomUUID needs HTTPS, which a LAN seldom has. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
