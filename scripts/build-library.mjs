// Builds the library's entries into dist/: as ES modules, as CommonJS and for edge runtimes, with their types.
// `--no-types` is quicker, and builds the ES modules alone.
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";
import { root } from "./shell.mjs";
import { tighten } from "./tighten.mjs";

const ENTRIES = {
  index: "wasm/src/index.ts",
  predict: "wasm/src/predict.ts",
  data: "wasm/src/data/index.ts",
};
/** The entries that hold WebAssembly, and where build-wasm.mjs put it. */
const GENERATED = { index: "wasm/generated", predict: "wasm/generated/predict" };
/** Each edge runtime's export condition, and what it wants after the name of a .wasm file to give it compiled. */
const EDGES = { workerd: "", "edge-light": "?module" };

/** The name and the text of each file. */
async function bundle(options) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    bundle: true,
    minify: true,
    target: "es2022",
    charset: "utf8",
    format: "esm",
    outdir: "dist",
    write: false,
    ...options,
  });
  return outputFiles.map(({ path, text }) => [basename(path), tighten(text, options.format)]);
}

const resolving = (filter, resolve) => ({
  name: String(filter),
  setup: (bundler) => bundler.onResolve({ filter }, resolve),
});

/** Lets the library import its worker's script as text, which no user's bundler will rewrite. */
const workerText = (plugins = []) => ({
  name: "worker-text",
  setup(bundler) {
    bundler.onResolve({ filter: /^widemargin:worker$/ }, ({ path }) => ({ path, namespace: "worker" }));
    bundler.onLoad({ filter: /./, namespace: "worker" }, async () => {
      const [[, contents]] = await bundle({
        entryPoints: ["wasm/src/workers/worker.ts"],
        format: "iife",
        plugins,
      });
      return { contents, loader: "text" };
    });
  },
});

/** One entry as one file, with the WebAssembly in the folder `generated`. */
function standalone(name, { generated = GENERATED[name], plugins = [], ...options } = {}) {
  const ownModule = resolving(/\/generated\//, ({ path }) => ({
    path: join(root, generated, basename(path)),
  }));
  return bundle({
    entryPoints: { [name]: ENTRIES[name] },
    plugins: [ownModule, workerText([ownModule]), ...plugins],
    ...options,
  });
}

async function esModules() {
  const { predict: _, ...entryPoints } = ENTRIES;
  const sharing = bundle({ entryPoints, splitting: true, chunkNames: "shared", plugins: [workerText()] });
  return [...(await sharing), ...(await standalone("predict"))];
}

const commonJs = (name) => standalone(name, { format: "cjs", outExtension: { ".js": ".cjs" } });

/** For an edge runtime, `x.edge.ts` stands in for `x.ts`, and may import it. */
const edgeVariants = resolving(/^\..*\.ts$/, ({ path, resolveDir, importer }) => {
  const variant = join(resolveDir, path.replace(/\.ts$/, ".edge.ts"));
  return variant !== importer && existsSync(variant) ? { path: variant } : undefined;
});

async function forEdges(name) {
  const files = [];
  const module = await readFile(join(root, GENERATED[name], "module.wasm"));
  for (const [edge, suffix] of Object.entries(EDGES)) {
    const wasmFile = resolving(/^widemargin:wasm$/, () => ({
      path: `./${name}.wasm${suffix}`,
      external: true,
    }));
    const [[, text]] = await standalone(name, { plugins: [edgeVariants, wasmFile] });
    files.push([`${edge}/${name}.js`, text], [`${edge}/${name}.wasm`, module]);
  }
  return files;
}

async function declarations() {
  const { generateDtsBundle } = await import("dts-bundle-generator");
  const output = { noBanner: true, exportReferencedTypes: false };
  const entries = Object.values(ENTRIES).map((path) => ({ filePath: join(root, path), output }));
  const texts = generateDtsBundle(entries, { preferredConfigPath: join(root, "tsconfig.json") });
  return Object.keys(ENTRIES).flatMap((name, i) =>
    ["ts", "cts"].map((end) => [`${name}.d.${end}`, texts[i]]),
  );
}

/** A reader sees the old file or the new one, never a part. */
async function replaceFile(name, content) {
  const path = join(root, "dist", name);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(`${path}.${process.pid}.tmp`, content);
  await rename(`${path}.${process.pid}.tmp`, path);
}

/** The library that build-web.mjs puts inside the element's own script. It is not published by itself. */
async function forFigures() {
  const generated = "wasm/generated/figure";
  const [[name, text]] = await standalone("index", { generated });
  await writeFile(join(root, generated, name), text);
}

await forFigures();
const parts = [esModules()];
if (!process.argv.includes("--no-types"))
  parts.push(...Object.keys(ENTRIES).map(commonJs), ...Object.keys(GENERATED).map(forEdges), declarations());
await Promise.all((await Promise.all(parts)).flat().map((file) => replaceFile(...file)));
