import { readFile } from "node:fs/promises";
import { minifySync, parseSync, Visitor } from "vite";

/** d3-array calls these as it loads, and would otherwise bring a blur and a binary search that nothing uses. */
const treeshake = { manualPureFunctions: ["Blur2", "bisector"] };

/** Vite's minifier, run after esbuild's, saves another twelfth of the gzipped JavaScript. */
export function tighten(code, format) {
  const options = { module: format !== "cjs", compress: { target: "es2022", treeshake } };
  const { code: smaller, errors } = minifySync(format === "cjs" ? "chunk.cjs" : "chunk.mjs", code, options);
  if (errors.length > 0) throw new Error(errors[0].message);
  return smaller;
}

const oneLine = (text) => text.replace(/\s*\n\s*/g, " ");
/** A space before a colon, or round a sign, can have a meaning, and so stays. */
const compactCss = (text) =>
  oneLine(text.replace(/\/\*.*?\*\//gs, ""))
    .replace(/ ?([{};,]) ?/g, "$1")
    .replaceAll(": ", ":")
    .replaceAll(";}", "}");
const compactors = { css: compactCss, html: oneLine, svg: oneLine };

/** An esbuild plugin. Minifiers leave Lit's templates as they are, with their indentation and comments. */
export const compactTemplates = {
  name: "compact-templates",
  setup: (build) =>
    build.onLoad({ filter: /web.src.*\.ts$/ }, async ({ path }) => {
      let contents = await readFile(path, "utf8");
      const pieces = [];
      const TaggedTemplateExpression = ({ tag, quasi }) => {
        const compact = compactors[tag.name];
        if (compact) pieces.push(...quasi.quasis.map(({ start, value }) => [start + 1, value.raw, compact]));
      };
      new Visitor({ TaggedTemplateExpression }).visit(parseSync(path, contents).program);
      for (const [start, text, compact] of pieces.sort(([a], [b]) => b - a))
        contents = contents.slice(0, start) + compact(text) + contents.slice(start + text.length);
      return { contents, loader: "ts" };
    }),
};

/** Moves the embedded solver to the front. In the middle of a script, it makes gzip forget all that went before. */
export function withSolverFirst(code) {
  const [solver] = code.match(/([`"])[\w+/=]{10000,}\1/);
  return `{const $solver=${solver};${code.replace(solver, () => "$solver")}}`;
}
