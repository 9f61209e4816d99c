// The guides' pages, in a browser.
import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { fitted, seenIn, spy } from "../embedding/figure.ts";
import { built, test } from "../embedding/fixtures.ts";
import { serve } from "../embedding/server.ts";
import { blocksOf, pages, programsOf } from "./manual.ts";
import { readersFolder } from "./reader.ts";

const COURSE = "docs/guides/course-page.md";
const SCRIPT = '<script src="widemargin.element.js"></script>';

const live = pages.flatMap((page) => blocksOf(page, "html live").map((tag) => [page, SCRIPT + tag]));
const figures = [...blocksOf(COURSE, "html").map((code) => [COURSE, code]), ...live];

for (const [index, [source, code]] of figures.entries()) {
  test(`figure ${index + 1}, of ${source}, shows with no notice`, async ({ page, site, course }) => {
    course.add(await readFile(built("dist/widemargin.element.js")), "/widemargin.element.js");
    await page.addInitScript(spy);
    await page.goto(course.page(code.replaceAll("https://example.org/widemargin/", site.url)));
    const frame = page.frames().at(-1);
    if (code.includes("personal")) {
      await frame.getByLabel("Your student number").fill("s123");
      await frame.getByLabel("Your student number").blur();
    }
    await fitted(frame);
    await expect(frame.locator("wide-margin .notices")).toHaveCount(0);
    expect((await seenIn(page)).errors).toEqual([]);
  });
}

test("the page of the guide to text tags a message with the file that its program saves", async ({
  page,
}) => {
  const folder = await readersFolder();
  const server = await serve({ "/": folder.path });
  try {
    await folder.run(programsOf("docs/guides/text.md")[0]);
    await page.goto(server.add(blocksOf("docs/guides/text.md", "html")[0], "/index.html"));
    await page.getByLabel("Message").fill("Refund my invoice");
    await expect(page.locator("output")).toHaveText("billing");
    await page.getByLabel("Message").fill("The courier is late");
    await expect(page.locator("output")).toHaveText("delivery");
  } finally {
    server.close();
    await folder.remove();
  }
});
