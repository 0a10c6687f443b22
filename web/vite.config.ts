import { defineConfig } from "vite";

export default defineConfig({
  // Nothing is inlined, since the server's content security policy forbids it.
  build: { target: "es2023", assetsInlineLimit: 0, modulePreload: { polyfill: false } },
  server: { proxy: { "/v1": process.env.DOGGED_URL ?? "http://127.0.0.1:7433" } },
});
