import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { lacks } from "../../scripts/optional.mjs";
import { ensurePrograms } from "../../scripts/toolchain.mjs";
import { viewNames } from "../../web/src/settings/views.ts";
import { blocksOf } from "../docs/manual.ts";
import { dialogOf, openDialog, previewOf, save } from "../embedding/dialog.ts";
import { fitted } from "../embedding/figure.ts";
import { STRICT, serveSite, test } from "../embedding/fixtures.ts";

const pdfTools = ensurePrograms("pdf");
const run = (program, ...args) => execFileSync(join(pdfTools, program), args);

const TITLE = `A <b>long</b> title & a bell \u0007 ${"that goes on and on ".repeat(7)}to its end`;
const NEEDS = { lift: { sample: "rings", kernel: "poly", degree: "2" }, gram: { sample: "xor" } };

const svgOf = (page, attributes) =>
  page.locator("wide-margin").evaluate(async (element, attributes) => {
    element.load(attributes);
    await element.settled();
    return element.toSvg();
  }, attributes);

/** The mean difference between the plot on the canvas and in the SVG, out of 255. */
function plotError(element) {
  const wanted = element.toCanvas();
  const plot = new DOMParser().parseFromString(element.toSvg(), "image/svg+xml").querySelector("svg svg");
  const image = Object.assign(new Image(), {
    src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(plot))}`,
  });
  return image.decode().then(() => {
    const [first, second] = [wanted, image].map((source) => {
      const context = new OffscreenCanvas(wanted.width, wanted.height).getContext("2d");
      context.drawImage(source, 0, 0, wanted.width, wanted.height);
      return context.getImageData(0, 0, wanted.width, wanted.height).data;
    });
    return first.reduce((sum, value, k) => sum + Math.abs(value - second[k]), 0) / first.length;
  });
}

test("every view is vectors and text, with the plot of its canvas, all its charts and a wrapped title", async ({
  page,
  site,
}) => {
  await page.goto(site.url);
  const figure = page.locator("wide-margin");
  for (const view of viewNames) {
    const svg = await svgOf(page, { view, heading: TITLE, ...NEEDS[view] });
    await expect(figure.locator(".obstacle"), view).toHaveCount(0);
    expect(svg, view).not.toMatch(/<image|foreignObject|<style|var\(|NaN|<b>/);
    expect(await figure.evaluate(plotError), view).toBeLessThan(1.5);

    const texts = await figure.locator(".side .chart text").allTextContents();
    const printed = await page.evaluate((svg) => {
      const picture = document.body.appendChild(
        new DOMParser().parseFromString(svg, "image/svg+xml").documentElement,
      );
      const real = [...picture.querySelectorAll("text:not([aria-hidden])")];
      const title = real.filter((text) => text.matches("[font-weight=bold][font-size='16']:not(svg svg *)"));
      const overhang = Math.max(
        ...title.map((text) => text.getBBox().x + text.getBBox().width - picture.width.baseVal.value),
      );
      picture.remove();
      return {
        texts: real.map((text) => text.textContent),
        title: title.map((text) => text.textContent),
        overhang,
      };
    }, svg);
    expect(printed.texts, view).toEqual(expect.arrayContaining(texts));
    if (view === "loss") expect(printed.texts.join()).toMatch(/hinge.*logistic/i);
    expect(printed.title.length, view).toBeGreaterThan(1);
    expect(printed.title.join(" ")).toBe(TITLE.replace("\u0007", ""));
    expect(printed.overhang, view).toBeLessThan(0);
  }
});

test("a picture converts to a PDF with its text and no bitmap, and so does a printed page", async ({
  page,
  course,
}) => {
  test.skip(lacks(pdfTools, "conda, which installs librsvg and Poppler,"));
  const strict = await serveSite();
  const policy = `<meta http-equiv="content-security-policy" content="${STRICT.replace("'self'", strict.origin)}">`;
  await page.goto(
    course.add(`<!doctype html>${policy}<script src="${strict.script}"></script><wide-margin></wide-margin>`),
  );
  strict.close();
  const expectSharp = (pdf, words) => {
    expect(String(run("pdftotext", pdf, "-"))).toContain(words);
    const listing = String(run("pdfimages", "-list", pdf));
    expect(listing.trim().split("\n").slice(2)).toEqual([]);
  };
  const [svg, pdf] = ["figure.svg", "figure.pdf"].map((name) => test.info().outputPath(name));
  await writeFile(svg, await svgOf(page, { view: "gram", sample: "xor", "x-label": "girth" }));
  run("rsvg-convert", "--format=pdf", "--output", pdf, svg);
  expectSharp(pdf, "girth");

  await svgOf(page, { sample: "moons", controls: "none", "x-label": "girth" });
  await page.pdf({ path: pdf });
  expectSharp(pdf, "girth");
  await expect(page.locator(".on-paper")).toHaveCount(0);
});

test("Embed saves the SVG, and a PNG of it at the resolution chosen", async ({ page, site }) => {
  await openDialog(page, `${site.url}#v=1&view=sweep`);
  await fitted(page);
  const svg = await readFile(await save(page, "Picture", "Save the SVG"), "utf8");
  expect(svg).toBe(await previewOf(page).evaluate((element) => element.toSvg()));
  await dialogOf(page).getByLabel("Resolution").selectOption("150");
  const png = await readFile(await save(page, "Picture", "Save the PNG"));
  const width = Number(svg.match(/width="([\d.]+)"/)[1]);
  expect(png.readUInt32BE(16)).toBe(Math.ceil((width * 150) / 96));
  // 5,906 pixels to the metre, and the chunk's checksum as zlib gives it.
  expect(png.subarray(33, 54).toString("hex")).toBe("0000000970485973000017120000171201679fd252");
  const inkedCharts = await page.evaluate(
    async (bytes) => {
      const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      context.drawImage(picture, 0, 0);
      return context
        .getImageData(picture.width - 400, 0, 400, picture.height)
        .data.filter((value) => value < 100).length;
    },
    [...png],
  );
  expect(inkedCharts).toBeGreaterThan(3000);
  await expect(previewOf(page).evaluate((element) => element.toPng(1e5))).rejects.toThrow(/from 1 to 1200/);
});

test("the manual's script saves a picture that has its chart", async ({ page, site, course }) => {
  const recipe = blocksOf("docs/embedding.md", "html").find((code) => code.includes("toSvg"));
  await page.goto(course.page(recipe.replace("widemargin.element.js", site.script)));
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link").click()]);
  // Sixty points on the plot, and again on the cone.
  expect(
    (await readFile(await download.path(), "utf8")).match(/transform="translate/g).length,
  ).toBeGreaterThan(120);
});
