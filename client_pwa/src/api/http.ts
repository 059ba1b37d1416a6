/** A request that failed. `status` is 0 when the server could not be reached. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export const UNREACHABLE = "Cannot reach the Tapseek server. Check that it is running and that you are on its network.";

async function fetchJson<T>(path: string, init: RequestInit): Promise<T> {
  const response = await fetch(path, init).catch((error) => {
    throw init.signal?.aborted ? error : new ApiError(UNREACHABLE, 0);
  });
  if (response.ok) return response.json();
  const body = await response.json().catch(() => null);
  throw new ApiError(body?.error ?? `The server answered with status ${response.status}.`, response.status);
}

export function getJson<T>(path: string, signal?: AbortSignal): Promise<T> {
  return fetchJson(path, { signal });
}

export function postJson<T>(path: string, body: unknown = {}): Promise<T> {
  const headers = { "Content-Type": "application/json" };
  return fetchJson(path, { method: "POST", headers, body: JSON.stringify(body) });
}

export function postBytes<T>(path: string, body: Blob): Promise<T> {
  return fetchJson(path, { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
