// A model that was trained in Node, at work wherever the installed package can go.
import { readFile } from "node:fs/promises";
import { EdgeVM } from "@edge-runtime/vm";
import { expect } from "@playwright/test";
import { build } from "esbuild";
import { Miniflare } from "miniflare";
import { built } from "../embedding/fixtures.ts";
import { serve } from "../embedding/server.ts";
import { test as base } from "./project.ts";

const ROWS = "[[0.1, 2], [1.3, -1], [-2, 0.4]]";
/** Each place runs this on the model that it has loaded. */
const ANSWER = `(model) => JSON.stringify([model.predict(${ROWS}), model.predictProba(${ROWS})])`;
const FIT = `async ({ SVC }) => {
  const X = Array.from({ length: 90 }, (_, row) => [((row * 37) % 41) / 10 - 2, ((row * 11) % 23) / 5 - 2]);
  const y = X.map(([a, b]) => (a > b ? "east" : a > -b ? "north" : "west"));
  return SVC.fit(X, y, { probability: true, scaling: "standard" });
}`;

const test = base.extend({
  /** Writes the model's two files, and gives the answers that it had in Node. */
  expected: [
    async ({ project }, use) => {
      const output = await project.node(`
        import { writeFileSync } from "node:fs";
        const model = await (${FIT})(await import("widemargin"));
        writeFileSync("model.safetensors", model.toBytes());
        writeFileSync("model.json", JSON.stringify(model));
        console.log((${ANSWER})(model));`);
      await use(output.trim());
    },
    { scope: "worker" },
  ],
});

/** Bundles as an edge runtime's tools do: under its condition, with each .wasm file left as an import. */
async function bundleFor(condition, project, contents, options = {}) {
  const modules = new Map();
  const setup = (bundler) =>
    bundler.onResolve({ filter: /\.wasm(\?module)?$/ }, async ({ path, resolveDir }) => {
      modules.set(path, await readFile(`${resolveDir}/${path.replace("?module", "")}`));
      return { path, external: true };
    });
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: project.path() },
    bundle: true,
    format: "esm",
    target: "es2022",
    conditions: [condition, "worker", "browser"],
    loader: { ".safetensors": "binary", ".json": "text" },
    plugins: [{ name: "wasm", setup }],
    write: false,
    ...options,
  });
  return { script: outputFiles[0].text, modules };
}

const BOTH_ENTRIES = `
  import * as full from "widemargin";
  import { loadModel } from "widemargin/predict";
  import bytes from "./model.safetensors";
  import text from "./model.json";
  const loading = () => [loadModel(bytes), loadModel(text), full.loadModel(bytes), (${FIT})(full)];
  const linear = async () => (await full.LinearSVC.fit([[0], [2]], ["a", "b"])).predict([[2]])[0];
  const answers = async () => [...(await Promise.all(loading())).map(${ANSWER}), await linear()].join("\\n");`;

for (const compatibilityFlags of [[], ["nodejs_compat"]])
  test(`workerd loads and fits, with the flags [${compatibilityFlags}]`, async ({ project, expected }) => {
    const worker = `${BOTH_ENTRIES}
      const loadedAtStart = await loadModel(bytes);
      export default { fetch: async () => new Response((${ANSWER})(loadedAtStart) + "\\n" + (await answers())) };`;
    const { script, modules } = await bundleFor("workerd", project, worker);
    const miniflare = new Miniflare({
      // Or else it asks Cloudflare for a sample of a request's metadata.
      cf: false,
      compatibilityDate: "2026-04-01",
      compatibilityFlags,
      modules: [
        { type: "ESModule", path: "worker.js", contents: script },
        ...[...modules].map(([path, contents]) => ({ type: "CompiledWasm", path, contents })),
      ],
    });
    try {
      const responses = await Promise.all([1, 2].map(() => miniflare.dispatchFetch("http://localhost/")));
      for (const response of responses)
        expect((await response.text()).split("\n")).toEqual([...Array(5).fill(expected), "b"]);
    } finally {
      await miniflare.dispose();
    }
  });

test("Next's edge runtime loads and fits, and compiles nothing", async ({ project, expected }) => {
  const program = `${BOTH_ENTRIES} globalThis.answers = answers;`;
  const { script, modules } = await bundleFor("edge-light", project, program, { format: "iife" });
  expect([...modules.keys()].sort()).toEqual(
    ["explain", "kernel", "linear", "predict"].map((name) => `./${name}.wasm?module`),
  );
  const runtime = new EdgeVM({ codeGeneration: { strings: false, wasm: false } });
  runtime.context.require = (path) => new WebAssembly.Module(modules.get(path));
  runtime.evaluate(script);
  expect((await runtime.evaluate("answers()")).split("\n")).toEqual([...Array(4).fill(expected), "b"]);
});

test("a Vite app predicts from the compact file", async ({ page, project, expected }) => {
  await project.write({
    "app/index.html": '<script type="module" src="/main.js"></script>',
    "app/main.js": `
      import { loadModel } from "widemargin/predict";
      import address from "../model.safetensors?url&no-inline";
      document.title = (${ANSWER})(await loadModel(await (await fetch(address)).arrayBuffer()));`,
  });
  await project.tool("vite", ["build"], "app");
  const server = await serve({ "/": project.path("app/dist") });
  try {
    await page.goto(server.origin);
    await expect(page).toHaveTitle(expected);
  } finally {
    server.close();
  }
});

const REQUIRING = `
  const { readFileSync } = require("node:fs");
  const [full, light, { readCsv }] = [require("widemargin"), require("widemargin/predict"), require("widemargin/data")];
  async function answers() {
    const saved = await light.loadModel(readFileSync("../model.safetensors"));
    const fitted = await (${FIT})(full);
    const copies = await Promise.all([JSON.stringify(fitted), fitted.toBytes()].map(light.loadModel));
    const errors = [() => readCsv('"'), () => saved.predict([[1]])].map(async (fail) => fail());
    const areOurs = await Promise.all(errors.map((error) => error.catch((e) => e instanceof full.SvmError)));
    return [...[saved, fitted, ...copies].map(${ANSWER}), ...areOurs];
  }`;
const required = (expected) => JSON.stringify([...Array(4).fill(expected), true, true]);

test("require works, whether or not Node can require an ES module", async ({ project, expected }) => {
  await project.write({
    "old/main.cjs": `${REQUIRING} answers().then((all) => console.log(JSON.stringify(all)));`,
  });
  for (const flags of [[], ["--no-experimental-require-module"]])
    expect((await project.run("node", [...flags, "main.cjs"], "old")).trim()).toBe(required(expected));
});

test("Jest works with no configuration, on results from workers too", async ({ project, expected }) => {
  await project.write({
    "jest/package.json": "{}",
    "jest/model.test.js": `${REQUIRING}
      test("every entry", async () => expect(await answers()).toEqual(${required(expected)}), 50_000);
      test("a fit that is large enough for a worker can be saved", async () => {
        const X = Array.from({ length: 6000 }, (_, row) => [(row * 37) % 101, (row * 11) % 97]);
        const model = await full.SVR.fit(X, X.map(([a, b]) => (a * b) % 7), { scaling: "range" });
        for (const saved of [JSON.stringify(model), model.toBytes()])
          expect((await light.loadModel(saved)).predict(${ROWS})).toEqual(model.predict(${ROWS}));
      }, 50_000);`,
  });
  const report = await project.tool("jest", ["--json", "--runInBand", "--no-watchman"], "jest");
  expect(JSON.parse(report)).toMatchObject({ numPassedTests: 2, success: true });
});

test("under jsdom each error names what is missing, and the manual's set-up supplies it", async ({
  project,
  expected,
}) => {
  const [, environment] = (await readFile(built("docs/shipping.md"), "utf8")).match(/^```cjs\n(.+?)^```/ms);
  await project.write({
    "jsdom/package.json": "{}",
    // A stand-in, which lacks what Jest 30's jsdom does.
    "jsdom/node_modules/jest-environment-jsdom/index.js": `
      const { TestEnvironment } = require(${JSON.stringify(built("node_modules/jest-environment-node"))});
      const LACKING = ["TextDecoder", "TextEncoder", "DecompressionStream", "MessageChannel", "structuredClone", "setImmediate"];
      exports.TestEnvironment = exports.default = class extends TestEnvironment {
        constructor(...given) {
          super(...given);
          for (const name of LACKING) delete this.global[name];
          this.global.process.getBuiltinModule = undefined;
        }
      };
      exports.__esModule = true;`,
    "jsdom/jsdom-environment.cjs": environment,
    "jsdom/bare.test.js": `/** @jest-environment jest-environment-jsdom */ ${REQUIRING}
      const lacks = (names) => ({ code: "unsupported", message: expect.stringContaining("needs " + names) });
      test("fit", () => expect((${FIT})(full)).rejects.toMatchObject(lacks("DecompressionStream")));
      test("a search, which yields before it compiles", () =>
        expect(full.crossValidate(full.SVC, [[0], [1], [2], [3]], [0, 0, 1, 1], { folds: 2 })).rejects.toMatchObject(lacks("MessageChannel")));
      test.each(["json", "safetensors"])("%s", (end) =>
        expect(light.loadModel(readFileSync("../model." + end))).rejects.toMatchObject(lacks("TextDecoder")));
      test("a compact file, once it has TextDecoder", () => {
        globalThis.TextDecoder = require("node:util").TextDecoder;
        return expect(light.loadModel(readFileSync("../model.safetensors"))).rejects.toMatchObject(lacks("TextEncoder"));
      });`,
    "jsdom/set-up.test.js": `/** @jest-environment ./jsdom-environment.cjs */ ${REQUIRING}
      test("every entry", async () => expect(await answers()).toEqual(${required(expected)}), 50_000);
      test("a schema", () => {
        const { X, y, schema } = readCsv("a,b\\n0,no\\n2,yes");
        return full.SVC.fit(X, y, { schema });
      });`,
  });
  const report = await project.tool("jest", ["--json", "--runInBand", "--no-watchman"], "jsdom");
  expect(JSON.parse(report)).toMatchObject({ numPassedTests: 7, success: true });
});
