import { cp, readdir, readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { build } from "esbuild";
import { built } from "../embedding/fixtures.ts";
import { test } from "./project.ts";

async function bundle(project, contents) {
  const stdin = { contents, resolveDir: project.path() };
  return (await build({ stdin, bundle: true, minify: true, format: "esm", write: false })).outputFiles[0]
    .text;
}

test("the tarball holds the built files and their licences, and brings no other package", async ({
  project,
}) => {
  const named = (names, ends) => names.flatMap((name) => ends.map((end) => `dist/${name}.${end}`));
  const parts = [
    "common input features corpus engine runtime selection explain",
    "kernel linear kernel-module linear-module",
  ]
    .flatMap((names) => names.split(" "))
    .map((name) => `parts/${name}`);
  const files = [
    ...named(["index", "predict", "data"], ["js", "cjs", "d.ts", "d.cts"]),
    ...named(parts, ["js"]),
    ...["workerd", "edge-light"].flatMap((edge) => {
      const inEdge = (names) => names.map((name) => `${edge}/${name}`);
      return [
        ...named(inEdge(["index", "predict", ...parts]), ["js"]),
        ...named(inEdge(["predict", "parts/kernel", "parts/linear", "parts/explain"]), ["wasm"]),
      ];
    }),
    ...named(["node/index", "node/predict", "node/element"], ["js"]),
    ...named(["element"], ["js", "d.ts"]),
    ...named(["widemargin"], ["element.js", "html", "py"]),
  ];
  const others = project.files.filter((name) => name !== "CHANGELOG.md");
  expect(others.sort()).toEqual([...files, "LICENSE", "NOTICES.md", "README.md", "package.json"].sort());
  expect((await readdir(project.path("node_modules"))).filter((name) => !name.startsWith("."))).toEqual([
    "widemargin",
  ]);
});

test("Node fits a model from a table, with workers and without, and then exits", async ({ project }) => {
  const output = await project.node(`
    import { SVC } from "widemargin";
    import { readCsv } from "widemargin/data";
    const { X, y } = readCsv("a,b,answer\\n0,0,no\\n2,0,yes\\n");
    const models = [undefined, 0].map((workers) => SVC.fit(X, y, { kernel: "linear", C: Infinity, workers }));
    console.log(JSON.stringify((await Promise.all(models)).map((model) => [model.predict([[1.5, 3]]), model.width])));`);
  expect(JSON.parse(output)).toEqual(Array(2).fill([["yes"], expect.closeTo(2, 9)]));
});

test("Node gets a build that has nothing to inflate", async ({ project }) => {
  const output = await project.node(`
    process.getBuiltinModule("node:zlib").inflateSync = globalThis.DecompressionStream = undefined;
    const [{ SVC }, { loadModel }] = [await import("widemargin"), await import("widemargin/predict")];
    console.log((await loadModel((await SVC.fit([[0], [2]], ["no", "yes"])).toBytes())).predict([[2]])[0]);`);
  expect(output).toBe("yes\n");
});

test("every entry imports without a DOM, and leaves nothing behind", async ({ project }) => {
  const output = await project.node(`
    const state = () => [...Object.getOwnPropertyNames(globalThis), ...process.getActiveResourcesInfo()];
    const before = state();
    for (const entry of ["", "/predict", "/data", "/element"]) await import("widemargin" + entry);
    await import("./node_modules/widemargin/dist/widemargin.element.js");
    await new Promise(setImmediate);
    console.log(JSON.stringify(state().filter((name) => !before.includes(name) && name !== "Immediate")));`);
  expect(JSON.parse(output)).toEqual([]);
});

test("the element imports on a server after Lit, which defines customElements there", async ({ project }) => {
  const output = await project.node(`
    await import(${JSON.stringify(pathToFileURL(built("node_modules/lit/index.js")))});
    await import("widemargin/element");
    console.log(typeof customElements, customElements.get("wide-margin"));`);
  expect(output).toBe("object undefined\n");
});

test("the manual's React recipe passes strict TypeScript", async ({ project }) => {
  const [, recipe] = (await readFile(built("docs/embedding.md"), "utf8")).match(/^```tsx\n(.+?)^```/ms);
  for (const name of ["@types/react", "csstype"]) {
    await cp(built("node_modules", name), project.path("react/node_modules", name), { recursive: true });
  }
  await project.write({ "react/figure.tsx": recipe });
  const flags = ["--noEmit", "--strict", "--jsx", "react-jsx", "--module", "nodenext", "--target", "es2022"];
  expect(await project.tool("tsc", [...flags, "figure.tsx"], "react")).toBe("");
});

test("a bundler drops an unused import of the library, and keeps one of the element", async ({ project }) => {
  expect(
    await bundle(project, 'import { SVC } from "widemargin"; import { readCsv } from "widemargin/data";'),
  ).toBe("");
  expect(await bundle(project, 'import "widemargin/element";')).toContain("customElements.define");
});

test("widemargin/predict has no trainer or workers", async ({ project }) => {
  expect(await bundle(project, 'export * from "widemargin/predict";')).not.toMatch(/Worker|worker_threads/);
  const module = await readFile(project.path("node_modules/widemargin/dist/workerd/predict.wasm"), "latin1");
  expect([module.includes("Predictor"), module.includes("Trainer")]).toEqual([true, false]);
});

test("the tarball has no script that npm would run, and the site serves the same one", async ({
  project,
}) => {
  const { version, scripts } = JSON.parse(
    await readFile(project.path("node_modules/widemargin/package.json")),
  );
  expect(Object.keys(scripts).filter((name) => /^((pre|post)?install|prepare)$/.test(name))).toEqual([]);
  const served = await readFile(built(`site/v${version}/widemargin.tgz`));
  expect(served.equals(await readFile(project.tarball))).toBe(true);
});

test("publint has nothing to say", async ({ project }) => {
  const { publint } = await import("publint");
  const tarball = new Uint8Array(await readFile(project.tarball)).buffer;
  expect((await publint({ pack: { tarball }, strict: true })).messages).toEqual([]);
});

test("the types resolve for Node and for bundlers", async ({ project }) => {
  // It fails the test by its exit code.
  const attw = (...flags) => project.tool("attw", [project.tarball, "--profile", ...flags]);
  expect(await attw("node16", "--exclude-entrypoints", "element")).toContain("widemargin/predict");
  expect(await attw("esm-only", "--entrypoints", "element")).toContain("widemargin/element");
});

test("the types check in a strict project, and the element's model is the library's", async ({ project }) => {
  await project.write({
    "types/use.ts": `
      import { type Model, SVC } from "widemargin";
      import { readCsv } from "widemargin/data";
      import type { FigurePoint } from "widemargin/element";
      const model = await SVC.fit(readCsv("").X, ["no", "yes"]);
      export const labels: string[] = model.predict([[1]]);
      const figure = document.createElement("wide-margin");
      export const points: FigurePoint[] = figure.points;
      figure.addEventListener("fit", ({ detail }): Model => detail.model);
      // @ts-expect-error: a point needs its y.
      figure.points = [{ x: 1, label: 1 }];`,
  });
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  expect(await project.tool("tsc", [...flags, "use.ts"], "types")).toBe("");
});

test("NOTICES.md names exactly the npm packages that are bundled", async () => {
  const pages = ["src/page/main.ts", "lesson/main.ts", "data/main.ts", "data/worker/main.ts"];
  const { metafile } = await build({
    absWorkingDir: built(),
    entryPoints: [...pages.map((name) => `web/${name}`), "wasm/src/index.ts", "wasm/src/data/index.ts"],
    external: ["widemargin:worker", "*?raw"],
    bundle: true,
    format: "esm",
    metafile: true,
    write: false,
    outdir: "unused",
  });
  const bundled = Object.values(metafile.outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(
      ([path, { bytesInOutput }]) =>
        (bytesInOutput > 0 && path.match(/node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1]) || [],
    );
  const works = (await readFile(built("NOTICES.md"), "utf8")).match(/^\|[^|]+/gm).join();
  expect(new Set(works.split("`").filter((_, at) => at % 2))).toEqual(new Set(bundled));
});
