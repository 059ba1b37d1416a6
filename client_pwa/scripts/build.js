// Builds the client into the Python package. A server may be serving from there, so the files are
// built aside and renamed into place, the page last.
import { createHash } from "node:crypto";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";

const root = fileURLToPath(new URL("..", import.meta.url));
const target = join(root, "../server/tapseek/web/static");
// Pages that are still open may ask for the scripts of a recent build.
const KEEP_MS = 15 * 60 * 1000;

async function filesIn(folder) {
  const paths = await readdir(folder, { recursive: true });
  return paths.filter((path) => /\.\w+$/.test(path));
}

async function writeServiceWorker(folder) {
  const files = (await filesIn(folder)).map((path) => path.replaceAll("\\", "/")).sort();
  const shell = JSON.stringify(files.map((path) => (path === "index.html" ? "/" : `/${path}`)));
  const version = createHash("sha256").update(shell).digest("hex").slice(0, 16);
  const worker = await readFile(join(root, "scripts/service-worker.js"), "utf8");
  await writeFile(join(folder, "sw.js"), `const SHELL = ${shell};\nconst VERSION = "${version}";\n${worker}`);
}

await mkdir(target, { recursive: true });
const staging = await mkdtemp(join(target, ".build-"));
try {
  await build({ root, logLevel: "warn", build: { outDir: staging, emptyOutDir: true } });
  await writeServiceWorker(staging);
  const built = await filesIn(staging);
  for (const path of built.sort((a, b) => Number(a === "index.html") - Number(b === "index.html"))) {
    await mkdir(dirname(join(target, path)), { recursive: true });
    await rename(join(staging, path), join(target, path));
  }
} finally {
  await rm(staging, { recursive: true, force: true });
}
for (const path of await filesIn(join(target, "assets"))) {
  const file = join(target, "assets", path);
  if ((await stat(file)).mtimeMs < Date.now() - KEEP_MS) await rm(file, { force: true });
}
