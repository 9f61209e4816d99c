import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../library/helpers.ts";
import { pages, programsOf, textOf } from "./manual.ts";
import { readersFolder } from "./reader.ts";

const programs = pages.flatMap((page) => programsOf(page).map((code, number) => ({ page, number, code })));

/** A comment after `console.log` is what it prints. */
const CLAIM = /^console\.log\((.*)\); \/\/ (.*)/gm;

test.each(programs)("program $number of $page prints what it says", async ({ code }) => {
  const folder = await readersFolder();
  onTestFinished(folder.remove);
  const output = await folder.run(
    `${code.replace(CLAIM, 'console.log(">", $1);')}\nconsole.log("> the end");`,
  );
  const claims = [...code.matchAll(CLAIM)].map(([, , claim]) => `> ${claim}`);
  expect(output.match(/^> .*/gm)).toEqual([...claims, "> the end"]);
});

const anchorsOf = (path) =>
  [...readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, "")
      .replaceAll(" ", "-"),
  );

test.each(pages)("the links of %s lead somewhere", (page) => {
  const broken = [
    ...textOf(page).matchAll(/\]\((?!https?:|\S*reference\/)([^)#\s]*)(?:#([^)]*))?\)/g),
  ].filter(([, file, anchor]) => {
    const path = join(root, file ? join(dirname(page), file) : page);
    return !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
