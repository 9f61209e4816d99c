import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";

export const textOf = (page) => readFileSync(join(root, page), "utf8");

/** The pages that are written by hand. */
export const pages = [
  "README.md",
  "CHANGELOG.md",
  ...["docs", "docs/guides"].flatMap((folder) =>
    readdirSync(join(root, folder)).map((name) => `${folder}/${name}`),
  ),
].filter((page) => page.endsWith(".md"));

/** The code of a page's fenced blocks, such as those marked `js` or `html live`. */
export const blocksOf = (page, mark) =>
  [...textOf(page).matchAll(new RegExp(`^\`\`\`${mark}\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

/** A guide is one program, which each of its blocks continues. Elsewhere a block stands alone. */
export const programsOf = (page) =>
  page.startsWith("docs/guides/") ? [blocksOf(page, "js").join("\n")].filter(Boolean) : blocksOf(page, "js");
