// Writes dist/sources.sha256, by which a Go test notices a stale build without Node.
//
// The sources are the roots below, folders taken recursively, without files whose
// names start with a dot, and without the generated types, which leave nothing in
// a build. Sort their paths (relative to web/, with forward slashes)
// by bytes. For each, hash the path, a zero byte, the content with CRLF read as LF,
// and another zero byte. The stamp is that SHA-256 in hex, and a newline.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";

const roots = ["index.html", "package-lock.json", "public", "src", "tsconfig.json", "vite.config.ts"];
const types = "src/api/types.gen.ts";

function files(path) {
  if (path === types) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => (name.startsWith(".") ? [] : files(`${path}/${name}`)));
}

const hash = createHash("sha256");
for (const path of roots.flatMap(files).sort()) {
  hash.update(`${path}\0${readFileSync(path, "latin1").replaceAll("\r\n", "\n")}\0`, "latin1");
}
writeFileSync("dist/sources.sha256", `${hash.digest("hex")}\n`);
