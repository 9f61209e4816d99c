import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { root } from "../library/helpers.ts";

const pages = ["README.md", "CHANGELOG.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith(".md"))
  .map((page) => ({ page, text: readFileSync(join(root, page), "utf8") }));

const examples = pages.flatMap(({ page, text }) =>
  [...text.matchAll(/^```js\n(.*?)^```/gms)].map(([, code], number) => ({ page, number, code })),
);

async function output(code) {
  const args = ["--input-type=module", "-e", code];
  return (await promisify(execFile)(process.execPath, args, { cwd: root })).stdout;
}

test.each(examples)("example $number of $page runs", async ({ code }) => {
  expect(await output(`${code}\nconsole.log("the end");`)).toMatch(/the end\n$/);
});

test("the README's example prints what it says", async () => {
  const { code } = examples[0];
  const claims = [...code.matchAll(/console\.log\(.*\/\/ (.*)/g)].map(([, claim]) => claim);
  expect((await output(code)).trimEnd().split("\n")).toEqual(claims);
});

const anchorsOf = (path) =>
  [...readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, "")
      .replaceAll(" ", "-"),
  );

test.each(pages)("the links of $page lead somewhere", ({ page, text }) => {
  const broken = [...text.matchAll(/\]\((?!https?:|\S*reference\/)([^)#\s]*)(?:#([^)]*))?\)/g)].filter(
    ([, file, anchor]) => {
      const path = join(root, file ? join(dirname(page), file) : page);
      return !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});
