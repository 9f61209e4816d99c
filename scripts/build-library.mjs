// Builds the library's entries into dist/: as ES modules, as CommonJS, for Node and for edge runtimes, with their types.
// `--no-types` is quicker, and builds the ES modules alone.
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, posix, relative } from "node:path";
import { build } from "vite";
import { root } from "./shell.mjs";

const ENTRIES = {
  index: "wasm/src/index.ts",
  predict: "wasm/src/predict.ts",
  data: "wasm/src/data/index.ts",
};
const MODULES = ["kernel", "linear", "predict", "explain"];
/** Each edge runtime's export condition, and what it wants after the name of a .wasm file to give it compiled. */
const EDGES = { workerd: "", "edge-light": "?module" };

/**
 * The files in parts/, and the sources of each: the first that matches has it, and the entry has any other. Every
 * bundler drops a file that nothing is used from, but they differ on which statements are safe to drop.
 */
const PARTS = {
  "kernel-module": /^wasm\/generated\/kernel/,
  "linear-module": /^wasm\/generated\/linear/,
  input: /^wasm\/src\/(common\/schema|input\/(matrix|rows)|libsvm\/format)/,
  common: /^wasm\/src\/(common|input|metrics)/,
  corpus: /^wasm\/src\/features\/corpus/,
  features: /^wasm\/src\/features/,
  // The worker's script has its own copy of the glue and the engine, which costs less where gzip has just seen the other.
  engine: /^wasm\/(generated\/glue|src\/engine)|widemargin:worker/,
  kernel: /^wasm\/src\/((estimators|training)\/kernel|teaching)/,
  linear: /^wasm\/src\/(estimators|training)\/linear/,
  selection: /^wasm\/src\/selection/,
  explain: /^wasm\/(generated\/explain|src\/explanation)/,
  runtime: /^wasm\/(?!src\/(index|data|estimators\/any-model))/,
};

const partOf = (id) => {
  const path = relative(root, id).replaceAll("\\", "/");
  return Object.keys(PARTS).find((part) => PARTS[part].test(path));
};

/** The name and the text of each file. Constants stay `const`, so that they are inlined in hot loops. */
async function bundle(input, { plugins = [], ...output } = {}) {
  const result = await build({
    root,
    configFile: false,
    logLevel: "warn",
    plugins,
    build: {
      write: false,
      target: "es2022",
      modulePreload: false,
      rolldownOptions: {
        input,
        preserveEntrySignatures: "allow-extension",
        output: {
          topLevelVar: false,
          entryFileNames: "[name].js",
          chunkFileNames: "parts/[name].js",
          ...output,
        },
      },
    },
  });
  return result.output.map(({ fileName, code }) => [fileName, code]);
}

/** Lets the library import its worker's script as text, which no user's bundler will rewrite. */
const [[, workerScript]] = await bundle("wasm/src/workers/worker.ts", { format: "iife" });
const workerText = {
  name: "worker-text",
  resolveId: (source) => (source === "widemargin:worker" ? source : undefined),
  load: (id) => (id === "widemargin:worker" ? `export default ${JSON.stringify(workerScript)}` : undefined),
};

const resolving = (name, resolveId) => ({ name, enforce: "pre", resolveId });

const predictGlue = resolving("predict-glue", (source) =>
  source.endsWith("/glue.js") ? join(root, "wasm/generated/predict-glue.js") : undefined,
);

/** One entry as one file. */
const standalone = (name, { plugins = [], ...output } = {}) =>
  bundle(
    { [name]: ENTRIES[name] },
    { plugins: [name === "predict" ? predictGlue : workerText, ...plugins], ...output },
  );

/** A bundler keeps the order of imports. In the middle of a script, a module makes gzip forget all that went before. */
const MODULES_FIRST = ["kernel", "linear"]
  .map((name) => `import * as ${name}Module from "./parts/${name}-module.js";\n`)
  .join("");

/** `widemargin/predict` has a module of its own, and the other entries share their parts. */
async function esModules({ predict: _, ...input }, plugins = []) {
  const codeSplitting = {
    includeDependenciesRecursively: false,
    groups: [{ name: partOf, debugName: "parts" }],
  };
  const sharing = await bundle(input, { plugins: [workerText, ...plugins], codeSplitting });
  const index = sharing.find(([name]) => name === "index.js");
  index[1] = MODULES_FIRST + index[1];
  return [...sharing, ...(await standalone("predict", { plugins }))];
}

const commonJs = (name) => standalone(name, { format: "cjs", esModule: true, entryFileNames: "[name].cjs" });

/** In the build for "edge" or "node", `x.edge.ts` or `x.node.ts` stands in for `x.ts`, and may import it. */
const variantsFor = (place) =>
  resolving("variants", (source, importer) => {
    if (!/^\..*\.ts$/.test(source)) return undefined;
    const variant = join(dirname(importer), source.replace(/\.ts$/, `.${place}.ts`));
    return relative(variant, importer) && existsSync(variant) ? variant : undefined;
  });

/** Node shakes nothing out, and loads one file sooner than many. */
const forNode = (name) =>
  standalone(name, { plugins: [variantsFor("node")], entryFileNames: "node/[name].js" });

async function forEdge([edge, suffix]) {
  const wasmFiles = resolving("wasm-files", (source) =>
    source.endsWith(".wasm") ? { id: source + suffix, external: true } : undefined,
  );
  const files = await esModules({ index: ENTRIES.index }, [variantsFor("edge"), wasmFiles]);
  // Each lies beside the file that imports it.
  for (const name of MODULES) {
    const [script] = files.find(([, code]) => code.includes(`./${name}.wasm`));
    files.push([
      posix.join(dirname(script), `${name}.wasm`),
      await readFile(join(root, `wasm/generated/${name}.wasm`)),
    ]);
  }
  return files.map(([name, content]) => [`${edge}/${name}`, content]);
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

/** So that no file of an earlier build is packed. The element's files are those of build-web.mjs. */
async function removeAllBut(files) {
  const kept = new Set(files.map(([name]) => join(name)));
  for (const name of await readdir(join(root, "dist"), { recursive: true }))
    if (/\.(js|wasm)$/.test(name) && !name.endsWith("element.js") && !kept.has(name))
      await rm(join(root, "dist", name));
}

const isWhole = !process.argv.includes("--no-types");
const builds = [esModules(ENTRIES), forNode("index"), forNode("predict")];
if (isWhole)
  builds.push(...Object.keys(ENTRIES).map(commonJs), ...Object.entries(EDGES).map(forEdge), declarations());
const files = (await Promise.all(builds)).flat();
await Promise.all(files.map((file) => replaceFile(...file)));
if (isWhole) await removeAllBut(files);
