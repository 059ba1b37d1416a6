// Keeps the app's shell for when the server is away. Nothing of the collection is ever stored.
// The build puts SHELL, the list of addresses, and VERSION before this text.

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open(VERSION).then((cache) => cache.addAll(SHELL)));
  self.skipWaiting();
});

self.addEventListener("activate", (event) => {
  const dropOthers = (names) =>
    Promise.all(names.filter((name) => name !== VERSION).map((name) => caches.delete(name)));
  event.waitUntil(
    caches
      .keys()
      .then(dropOthers)
      .then(() => self.clients.claim()),
  );
});

self.addEventListener("fetch", (event) => {
  const { pathname } = new URL(event.request.url);
  const address = pathname === "/console" ? "/" : pathname;
  if (event.request.method !== "GET" || !SHELL.includes(address)) return;
  // The network comes first, so that an upgraded server is never met by an old page.
  event.respondWith(fetch(event.request).catch(async () => (await caches.match(address)) ?? Response.error()));
});
