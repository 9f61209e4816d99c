// What each import costs a page, WebAssembly included.
import { readdir, readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { test } from "./project.ts";

const kilobytes = (script) => gzipSync(script, { level: 9 }).length / 1000;
const modulesIn = (script) => script.match(/(?<=name:["`])\w+(?=["`],byteLength:)/g)?.sort() ?? [];

const BUNDLERS = {
  esbuild: ["src/index.js", "--bundle", "--minify", "--format=esm", "--outfile=dist/assets/main.js"],
  vite: ["build"],
  webpack: ["--mode", "production", "--output-path", "dist/assets"],
};

/** The script of a page that uses these names, built with no configuration. */
async function scriptOf(project, bundler, names, entry = "widemargin") {
  const folder = `weight/${bundler}-${`${names}${entry}`.replace(/\W/g, "")}`;
  const [clause, value] = names === "*" ? ["* as all", "all"] : [`{ ${names} }`, `[${names}]`];
  await project.write({
    [`${folder}/index.html`]: '<script type="module" src="/src/index.js"></script>',
    [`${folder}/src/index.js`]: `import ${clause} from "${entry}"; globalThis.used = ${value};`,
  });
  await project.tool(bundler, BUNDLERS[bundler], folder);
  const [file, ...others] = await readdir(project.path(folder, "dist/assets"));
  expect(others).toEqual([]);
  return readFile(project.path(folder, "dist/assets", file), "utf8");
}

const IMPORTS = [
  { names: "r2Score", modules: [], limit: 5 },
  { names: "*", entry: "widemargin/predict", modules: ["predict"], limit: 45 },
  { names: "LinearSVC", modules: ["linear"], limit: 105 },
  { names: "SVC", modules: ["kernel"], limit: 150 },
  { names: "*", modules: ["kernel", "linear"], limit: 215 },
];

for (const bundler of Object.keys(BUNDLERS))
  for (const { names, entry = "widemargin", modules, limit } of IMPORTS)
    test(`under ${bundler}, ${names} from ${entry} brings [${modules}] and at most ${limit} kB`, async ({
      project,
    }) => {
      const script = await scriptOf(project, bundler, names, entry);
      expect(modulesIn(script)).toEqual(modules);
      expect(kilobytes(script)).toBeLessThanOrEqual(limit);
    });

test("a search brings only the module of its estimator", async ({ project }) => {
  expect(modulesIn(await scriptOf(project, "esbuild", "gridSearch, LinearSVC"))).toEqual(["linear"]);
});

test("only a bundle that imports explain has its module", async ({ project }) => {
  expect(await scriptOf(project, "esbuild", "SVC, LinearSVC, gridSearch")).not.toContain("addRbfEffects");
  expect(await scriptOf(project, "esbuild", "explain")).toContain("addRbfEffects");
});

test("the element's script has the kernel module, and is at most 230 kB", async ({ project }) => {
  const script = await readFile(project.path("node_modules/widemargin/dist/widemargin.element.js"), "utf8");
  expect(modulesIn(script)).toEqual(["kernel"]);
  expect(kilobytes(script)).toBeLessThanOrEqual(230);
});
