// Builds the element's files into dist/, beside the library's, and the static site into site/.
// Given the name of one of `embedFiles`, it prints that file and writes nothing.
import { execFileSync } from "node:child_process";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { joinPython } from "./join-python.mjs";
import { root } from "./shell.mjs";
import { compactTemplates, tighten, withSolverFirst } from "./tighten.mjs";

const path = (...parts) => join(root, ...parts);
const read = (name) => readFile(path(name), "utf8");

const { version } = JSON.parse(await read("package.json"));
const [licence, notices] = [await read("LICENSE"), await read("NOTICES.md")];
const banner = `/*! widemargin ${version}. MIT licence. NOTICES.md lists the work of others that is included. */`;
/** For the files that are handed round on their own. */
const legalComment = `/*!\n${licence}\n${notices.replace(/([ -])\1{2,}/g, "$1")}*/`;

/** Lit needs a DOM as it loads. `customElements` alone proves nothing, since Lit defines it on a server. */
const CAN_DEFINE = `globalThis.document && globalThis.customElements && !customElements.get("wide-margin")`;

async function bundleElement(contents, { plugins = [], ...options }) {
  const { outputFiles } = await esbuild.build({
    stdin: { contents, resolveDir: path("web/src") },
    bundle: true,
    minifySyntax: true,
    target: "es2022",
    legalComments: "none",
    write: false,
    plugins: [compactTemplates, ...plugins],
    ...options,
  });
  const code = tighten(outputFiles[0].text, options.format);
  return `${banner}\n${options.format === "iife" ? withSolverFirst(code) : code}\n`;
}

/** It imports the library, so that a program which uses both has one copy, and one pool of workers. */
function elementModule() {
  const setup = (build) =>
    build.onResolve({ filter: /^widemargin$/ }, () => ({ path: "./index.js", external: true }));
  // `require` puts the loading off, yet stays synchronous.
  return bundleElement(`if (${CAN_DEFINE}) require("./element.ts");`, {
    format: "esm",
    plugins: [{ name: "shared-library", setup }],
  });
}

/** The byte order mark keeps Greek letters whole on a page that is not in UTF-8. */
async function elementScript() {
  const alias = { widemargin: path("dist/index.js") };
  const options = { format: "iife", alias, banner: { js: `if (${CAN_DEFINE}) {` }, footer: { js: "}" } };
  return `\uFEFF${await bundleElement('import "./element.ts";', options)}${legalComment}\n`;
}

async function elementTypes() {
  const { generateDtsBundle } = await import("dts-bundle-generator");
  const entry = {
    filePath: path("web/src/element.ts"),
    output: { noBanner: true, inlineDeclareGlobals: true, exportReferencedTypes: false },
  };
  return generateDtsBundle([entry], { preferredConfigPath: path("tsconfig.json") })[0];
}

/** A page's files, as a map from name to content. */
async function bundlePage(name, page, format) {
  const { output } = await vite.build({
    configFile: path("vite.config.ts"),
    logLevel: "error",
    build: {
      write: false,
      target: "es2022",
      modulePreload: false,
      cssCodeSplit: false,
      rolldownOptions: { input: { [name]: path("web", page) }, output: { format, postBanner: banner } },
    },
  });
  return new Map(output.map((file) => [file.fileName, file.code ?? file.source]));
}

/** A module would load from neither `file://` nor, on a server without CORS headers, a sandboxed frame. */
async function bundleClassicPage(name, page) {
  const files = await bundlePage(name, page, "iife");
  return files.set(
    page,
    files.get(page).replaceAll(' type="module"', " defer").replaceAll(" crossorigin", ""),
  );
}

const bundlePlayground = () => bundleClassicPage("playground", "index.html");
const bundleLesson = () => bundleClassicPage("lesson", "lesson/index.html");

/** A page with its styles and script inside it. */
function singleFile(files) {
  const page = files.get("index.html") ?? files.get("lesson/index.html");
  const [tag, name] = page.match(/<script defer src="\.+\/(.+?)"><\/script>/);
  // Either of these would change where the HTML parser ends the script.
  const script = `${files.get(name)}\n${legalComment}`.replace(/<(?=!--|\/script)/gi, "\\x3C");
  return page
    .replace(tag, "")
    .replace("<html", "<html data-standalone")
    .replace(/<link rel="stylesheet" href="\.+\/(.+?)">/g, (_, sheet) => `<style>${files.get(sheet)}</style>`)
    .replace("</body>", () => `<script>${script}</script>\n</body>`);
}

/** With the element inside it, since people copy this one file beside their notebooks. */
async function pythonModule(script) {
  const contents = `export { settingOf } from "./settings/attributes.ts"; export * from "./geometry/points.ts";`;
  const facts = await bundleElement(contents, { format: "esm" });
  const { settingOf, MAX_POINTS, MAX_CLASSES } = await import(
    `data:text/javascript,${encodeURIComponent(facts)}`
  );
  const element = {
    settings: [...settingOf.keys()],
    points: MAX_POINTS,
    classes: MAX_CLASSES,
    script: gzipSync(script, { level: 9 }).toString("base64"),
  };
  return joinPython().replace(/(?<=^_ELEMENT\b.* = )\{\}$/m, JSON.stringify(element));
}

/** The package, packed from dist/ as it stands, for those who install it from the site. */
async function tarball() {
  const folder = await mkdtemp(join(tmpdir(), "widemargin-"));
  // `npm pack --dry-run` or `--json` may be what started this build, and would hand its flags on.
  const flags = ["--ignore-scripts", "--no-dry-run", "--loglevel=error", "--pack-destination", folder];
  execFileSync("npm", ["pack", ...flags], { cwd: root });
  const bytes = await readFile(join(folder, `widemargin-${version}.tgz`));
  await rm(folder, { recursive: true });
  return bytes;
}

/** What the pages' snippets and downloads need beside the playground. */
const embedFiles = {
  "widemargin.element.js": elementScript,
  "widemargin.html": async () => singleFile(await bundlePlayground()),
  "widemargin.lesson.html": async () => singleFile(await bundleLesson()),
  "widemargin.py": async () => pythonModule(await elementScript()),
  "widemargin.tgz": tarball,
};

async function write(folder, files) {
  for (const [name, content] of files) {
    await mkdir(dirname(path(folder, name)), { recursive: true });
    await writeFile(path(folder, name), content);
  }
}

async function buildAll() {
  const playground = await bundlePlayground();
  const lesson = await bundleLesson();
  const script = await elementScript();
  const embeds = [
    ["widemargin.element.js", script],
    ["widemargin.html", singleFile(playground)],
    ["widemargin.py", await pythonModule(script)],
  ];
  const element = await elementModule();
  await write("dist", [
    ...embeds,
    // Each imports the library that lies beside it.
    ["element.js", element],
    ["node/element.js", element],
    ["element.d.ts", await elementTypes()],
  ]);

  const site = [
    ...playground,
    ...lesson,
    ["widemargin.lesson.html", singleFile(lesson)],
    ...(await bundlePage("marking", "marking/index.html", "es")),
    ...(await bundlePage("data", "data/index.html", "es")),
    ...embeds,
    [`v${version}/widemargin.element.js`, script],
    [`v${version}/widemargin.tgz`, await tarball()],
    ["LICENSE", licence],
    ["NOTICES.md", notices],
  ];
  // The manual has a build of its own, which the package does not wait for.
  for (const name of await readdir(path("site")).catch(() => []))
    if (name !== "docs") await rm(path("site", name), { recursive: true });
  await write("site", site);
}

const [only] = process.argv.slice(2);
if (only) process.stdout.write(await embedFiles[only]());
else await buildAll();
