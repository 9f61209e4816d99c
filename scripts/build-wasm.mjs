// Compiles the core to WebAssembly, and writes it into wasm/generated/ as modules that any bundler can take.
// WIDEMARGIN_QUICK=1 links once and compresses lightly. Everything works then, but the smaller builds are large.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import zopfli from "@gfx/zopfli";
import { build } from "./cmake.mjs";
import { root } from "./shell.mjs";

const quick = Boolean(process.env.WIDEMARGIN_QUICK);
const built = join(build("wasm", quick ? "glue" : "all"), "wasm");

const TYPES = `export default function createNative(options: {
  wasm: WebAssembly.Module;
}): Promise<{ wasmMemory: WebAssembly.Memory }>;
`;

/** Zopfli writes the same format as zlib, a twentieth smaller. */
const compress = (bytes) => (quick ? deflateSync(bytes) : zopfli.zlibAsync(bytes, { numiterations: 15 }));

async function generate(target, folder) {
  const path = (name) => join(root, folder, name);
  const module = readFileSync(join(built, `${target}.wasm`));
  // Base64 hides the module's repeats from a server's gzip, so it is compressed first.
  const base64 = Buffer.from(await compress(module)).toString("base64");
  mkdirSync(path("."), { recursive: true });
  copyFileSync(join(built, `${target}.js`), path("glue.js"));
  writeFileSync(path("glue.d.ts"), TYPES);
  writeFileSync(path("module.wasm"), module);
  writeFileSync(
    path("binary.ts"),
    `export const binary: string = "${base64}";\nexport const byteLength: number = ${module.length};\n`,
  );
}

await generate("glue", "wasm/generated");
for (const part of ["figure", "predict"])
  await generate(quick ? "glue" : `${part}_glue`, `wasm/generated/${part}`);
