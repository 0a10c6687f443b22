// Lets the installed page open while its server is away, and leads a notification to its session.
// The network always comes first, and nothing under /v1 is touched.

self.addEventListener("install", (event) => {
  self.skipWaiting();
  event.waitUntil(keepFirstLoad());
});

async function keepFirstLoad() {
  const html = await (await fetch("/")).text();
  await (await caches.open("page")).addAll(["/", "/icon.svg", ...new Set(html.match(/\/assets\/[\w.-]+/g))]);
}

self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const ofThePage = pathname === "/" || pathname === "/icon.svg" || pathname.startsWith("/assets/");
  if (origin === location.origin && ofThePage) event.respondWith(fresh(event, pathname));
});

async function fresh(event, path) {
  try {
    const response = await fetch(event.request);
    if (response.ok) event.waitUntil(keep(path, response.clone()));
    return response;
  } catch {
    return (await caches.match(path, { ignoreVary: true })) ?? Response.error();
  }
}

async function keep(path, response) {
  const kept = await caches.match(path, { ignoreVary: true });
  if (kept && kept.headers.get("ETag") === response.headers.get("ETag")) return;
  if (kept && path === "/") await caches.delete("page"); // An upgrade has renamed the rest.
  await (await caches.open("page")).put(path, response);
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
});

async function show(address) {
  const tabs = await self.clients.matchAll({ type: "window" });
  const tab = tabs.find(({ url }) => url.endsWith(address)) ?? tabs[0];
  if (!tab) return self.clients.openWindow(address);
  await tab.focus();
  return tab.navigate(address);
}
