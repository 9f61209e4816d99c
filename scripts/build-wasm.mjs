// Compiles the core to WebAssembly, and writes it into wasm/generated/ as modules that any bundler can take.
// WIDEMARGIN_QUICK=1 compresses lightly, and gives widemargin/predict the kernel module. Everything works then, but is larger.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import zopfli from "@gfx/zopfli";
import { arrange } from "./arrange-module.mjs";
import { build } from "./cmake.mjs";
import { pack } from "./pack-module.mjs";
import { root } from "./shell.mjs";

const quick = Boolean(process.env.WIDEMARGIN_QUICK);
/** The CMake target behind each module. */
const TARGETS = { kernel: "kernel", linear: "linear", predict: quick ? "kernel" : "predict" };

const built = join(build("wasm", "explain", ...new Set(Object.values(TARGETS))), "wasm");
const generated = (name) => join(root, "wasm/generated", name);

/** Zopfli writes the same format as zlib, a twentieth smaller. */
const compress = (bytes) =>
  quick ? deflateSync(bytes) : zopfli.zlibAsync(bytes, { numiterations: 60, blocksplittingmax: 0 });

async function embed(name, target) {
  const module = arrange(readFileSync(join(built, `${target}.wasm`)));
  const { packed, starts } = pack(module);
  // Base64 hides the module's repeats from a server's gzip, so it is compressed first.
  const base64 = Buffer.from(await compress(packed)).toString("base64");
  const exporting = (binary) => `export const binary = ${JSON.stringify(binary)};\n`;
  writeFileSync(generated(`${name}.ts`), exporting({ name, byteLength: module.length, starts, base64 }));
  writeFileSync(generated(`${name}.node.ts`), exporting({ name, base64: module.toString("base64") }));
  writeFileSync(generated(`${name}.wasm`), module);
  writeFileSync(
    generated(`${name}.edge.ts`),
    `import wasm from "./${name}.wasm";\nexport const binary = { name: "${name}", wasm };\n`,
  );
}

/** The module of explain is too small to gain from packing, and a server's gzip does well on its bytes as numbers. */
function embedExplain() {
  const module = readFileSync(join(built, "explain.wasm"));
  writeFileSync(generated("explain.wasm"), module);
  writeFileSync(
    generated("explain.ts"),
    `export const compile = () => WebAssembly.compile(new Uint8Array([${[...module]}]));\n`,
  );
  writeFileSync(
    generated("explain.edge.ts"),
    'import wasm from "./explain.wasm";\nexport const compile = async () => wasm;\n',
  );
}

mkdirSync(generated("."), { recursive: true });
for (const [name, target] of Object.entries(TARGETS)) await embed(name, target);
embedExplain();
// The kernel module's glue serves the linear module too.
copyFileSync(join(built, "kernel.js"), generated("glue.js"));
copyFileSync(join(built, `${TARGETS.predict}.js`), generated("predict-glue.js"));
writeFileSync(
  generated("glue.d.ts"),
  "export default function createNative(options: { wasm: WebAssembly.Module }): Promise<unknown>;\n",
);
