import { defineConfig } from "vite";

export default defineConfig({
  // Nothing is inlined, since the server's content security policy forbids it.
  build: { target: "es2023", assetsInlineLimit: 0, modulePreload: { polyfill: false } },
  // The server wants Host and Origin to agree, so both stay those of this one.
  server: { proxy: { "/v1": { target: process.env.DOGGED_URL ?? "http://127.0.0.1:7433", changeOrigin: false } } },
});
