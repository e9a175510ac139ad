// Bundles the extension and its debug adapter into dist/, with the licence of every package that goes into them.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/extension.ts", "src/adapter.ts"],
  outdir: "dist",
  bundle: true,
  platform: "node",
  // The adapter needs its native modules only for gdb's own console, which is not used.
  external: ["vscode", "*.node"],
  metafile: true,
});

const folders = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const notices = [...folders].map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version}`, ...files.map((file) => readFileSync(`${folder}/${file}`, "utf8"))].join("\n\n");
});
writeFileSync("dist/LICENCES.txt", [readFileSync("../../LICENSE-MIT", "utf8"), ...notices].join("\n\n----------\n\n"));
