// Pages as they come out of the printer, and the keys of pictures.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { lacks } from "../../scripts/optional.mjs";
import { ensurePrograms } from "../../scripts/toolchain.mjs";
import { test } from "../embedding/fixtures.ts";

const pdfTools = ensurePrograms("pdf");

async function open(page, address) {
  await page.goto("about:blank");
  await page.goto(address);
  await page.locator("wide-margin").evaluate((element) => element.settled());
}

/** Each word of the printed page, with its box in points. */
async function wordsOnPaper(page, options = {}) {
  test.skip(lacks(pdfTools, "conda, which installs librsvg and Poppler,"));
  const path = test.info().outputPath("page.pdf");
  const margin = { left: "1cm", right: "1cm", top: "1cm", bottom: "1cm" };
  await page.pdf({ path, format: "A4", margin, ...options });
  const listing = String(execFileSync(join(pdfTools, "pdftotext"), ["-bbox", path, "-"]));
  return Array.from(
    listing.matchAll(/<word xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)</g),
    (found) => {
      const [left, top, right, bottom] = found.slice(1, 5).map(Number);
      return { text: found[5], left, top, right, bottom, height: bottom - top };
    },
  );
}

for (const width of [1280, 360]) {
  test(`a plot is laid out for the paper, with nothing over the text: from ${width} px`, async ({
    page,
    site,
  }) => {
    await page.setViewportSize({ width, height: 800 });
    for (const [settings, handle, landscape] of [
      ["view=probe", "u", false],
      ["view=probe", "u", true],
      ["view=challenge&sample=overlapping", "↔", false],
    ]) {
      await open(page, `${site.url}#v=1&x-label=girth&y-label=length&${settings}`);
      const words = await wordsOnPaper(page, { landscape });
      const [across, up, beside] = ["girth", "length", "Table"].map((text) =>
        words.findLast((word) => word.text === text),
      );
      expect(across.height / beside.height, settings).toBeGreaterThan(0.85);
      expect(across.height / beside.height, settings).toBeLessThan(1.3);
      const onPlot = words.filter(
        ({ text, left, top }) => text === handle && left < across.right && top > up.top && top < across.top,
      );
      expect(onPlot, settings).toHaveLength(1);

      await page.emulateMedia({ media: "print" });
      await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
      await expect(page.locator(".handle:visible")).toHaveCount(0);
      await page.emulateMedia({ media: null });
    }
  });
}

test("the marking page prints every column", async ({ page, site }) => {
  await page.goto(`${site.url}marking/`);
  await page.getByLabel("The problem").fill(`${site.url}#v=1&sample=exercise`);
  const answer = "widemargin-answer:v=1&sample=exercise&student=Wolfeschlegelsteinhausenbergerdorff&end";
  await page.getByLabel("The answers").fill(`${"a_long_file_name_".repeat(5)} ${answer}\n`.repeat(2));
  await expect(page.locator(".marks th").last()).toHaveText("feedback");
  const words = await wordsOnPaper(page);
  expect(words.map(({ text }) => text)).toEqual(expect.arrayContaining(["student", "feedback", "street."]));
  expect(words.find(({ text }) => text === "feedback").height).toBeGreaterThan(8);
});

test("a picture's key names what its plot shows, and no more", async ({ page, site }) => {
  const street = ["the boundary", "the margins", "support vector, on the margin", "slack ξ"];
  for (const [settings, named, unnamed = []] of [
    ["view=street&bare", street],
    ["view=kkt", [...street, "allowed by KKT"]],
    ["view=sweep&unseen", [...street, "an unseen point", "held-out"]],
    ["view=loss", [...street, "Hinge"]],
    [
      "view=challenge",
      ["your line", "the edges of your street", "slack ξ", "the cost of slack"],
      ["support vector,"],
    ],
    ["homework", [], street],
  ]) {
    await open(page, `${site.url}#v=1&sample=overlapping&${settings}`);
    const svg = await page.locator("wide-margin").evaluate((element) => element.toSvg());
    for (const words of named) expect(svg, settings).toContain(words);
    for (const words of unnamed) expect(svg, settings).not.toContain(words);
  }
});

test("an Arabic title runs from the right, inside its picture", async ({ page, site }) => {
  await open(page, `${site.url}#v=1&heading=${encodeURIComponent("مصنف SVM خطي!")}`);
  const { first, last, width } = await page.locator("wide-margin").evaluate((element) => {
    const { documentElement: picture } = new DOMParser().parseFromString(element.toSvg(), "image/svg+xml");
    const title = document.body.appendChild(picture).querySelector("text");
    const [first, last] = [0, title.textContent.length - 1].map((k) => title.getExtentOfChar(k).x);
    return { first, last, width: picture.width.baseVal.value };
  });
  expect([0, last, first, width]).toEqual([0, last, first, width].toSorted((a, b) => a - b));
  expect(first - last).toBeGreaterThan(60);
});
