// The built files in each kind of host, in Chromium and in Firefox.
import { copyFile, writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import type { Browser, Page } from "puppeteer-core";
import { expectLive, fitted, STREET_LINK, seenIn, spy, streetOf, streetTag } from "./figure.ts";
import { built, launch, SITE_POLICY, STRICT, serveSite, test } from "./fixtures.ts";
import { htmlPage } from "./server.ts";

const REVEAL = "/node_modules/reveal.js/dist";

for (const name of ["Chromium", "Firefox"]) {
  test.describe(name, () => {
    let browser: Browser;
    let page: Page;
    let requests: string[];

    test.beforeAll(async () => {
      browser = await launch(name);
    });
    test.afterAll(() => browser?.close());
    test.beforeEach(async () => {
      page = await browser.newPage();
      await page.setViewport({ width: 1100, height: 1000 });
      await page.evaluateOnNewDocument(spy);
      requests = [];
      page.on("request", (request) => /^https?:/.test(request.url()) && requests.push(request.url()));
    });
    test.afterEach(() => page.close());

    async function expectLiveInWorker(frame = page) {
      await expectLive(page, frame);
      const seen = await seenIn(frame);
      expect(seen).toMatchObject({ errors: [], violations: [], compiles: 1 });
      expect(seen.resultsFromWorkers).toBeGreaterThan(0);
    }

    async function withPolicy(policy, visit) {
      const site = await serveSite({ "content-security-policy": policy });
      try {
        await visit(site, site.add(htmlPage(`<script src="${site.script}"></script>${streetTag()}`)));
      } finally {
        site.close();
      }
    }

    test("the playground, under a sub-path, asks only for its own script and styles", async ({ site }) => {
      await page.goto(site.url + STREET_LINK);
      await expectLiveInWorker();
      expect(site.requests.map((path) => path.split(".").at(-1)).sort()).toEqual(["css", "html", "js"]);
      expect(requests.filter((url) => !url.startsWith(site.origin))).toEqual([]);
    });

    test("the single file, alone in a folder, from file://", async () => {
      const file = test.info().outputPath("my figure.html");
      await copyFile(built("dist/widemargin.html"), file);
      await page.goto(pathToFileURL(file) + STREET_LINK);
      await expectLiveInWorker();
      expect(requests).toEqual([]);
    });

    test("the script and a tag, from file://", async () => {
      const file = test.info().outputPath("notes.html");
      await copyFile(built("dist/widemargin.element.js"), test.info().outputPath("widemargin.element.js"));
      await writeFile(file, htmlPage(`<script src="widemargin.element.js"></script>${streetTag()}`));
      await page.goto(pathToFileURL(file).href);
      await expectLiveInWorker();
      expect(requests).toEqual([]);
    });

    test("the script from another origin, on a page that is not in UTF-8", async ({ site, course }) => {
      await page.goto(course.page(`${streetTag()}<script src="${site.script}"></script>`, "windows-1252"));
      await expectLiveInWorker();
      expect(site.requests).toHaveLength(1);
      const text = await page.evaluate(() => document.querySelector("wide-margin").shadowRoot.textContent);
      expect(text).toContain("‖");
      expect(text).not.toMatch(/[ÂÃÎâ]/);
    });

    test("a sandboxed frame", async ({ site, course }) => {
      const frame = `<iframe sandbox="allow-scripts" src="${site.url}${STREET_LINK}" width="900" height="900" frameborder="0"></iframe>`;
      await page.goto(course.page(frame));
      const inner = await (await page.$("iframe")).contentFrame();
      await expectLiveInWorker(inner);
      expect(await inner.evaluate(() => origin)).toBe("null");
    });

    test("a strict content security policy that allows workers", () =>
      withPolicy(`${STRICT}; worker-src blob:`, async (_, notes) => {
        await page.goto(notes);
        await expectLiveInWorker();
      }));

    test("a strict content security policy that blocks workers", () =>
      withPolicy(STRICT, async (_, notes) => {
        await page.goto(notes);
        await expectLive(page);
        const { errors, violations, resultsFromWorkers } = await seenIn(page);
        expect({ errors, resultsFromWorkers }).toEqual({ errors: [], resultsFromWorkers: 0 });
        expect(violations.filter((directive) => directive !== "worker-src")).toEqual([]);
      }));

    test("the playground itself under a strict content security policy", () =>
      withPolicy(`${STRICT}; worker-src blob:; style-src 'self'; img-src data:`, async (site) => {
        await page.goto(site.url + STREET_LINK);
        await expectLiveInWorker();
      }));

    test("Your data tunes a sample under a strict content security policy", () =>
      withPolicy(SITE_POLICY, async (site) => {
        await page.goto(`${site.url}data/`);
        for (const button of [".samples button", "#tune button.primary"])
          await (await page.waitForSelector(button)).click();
        await page.waitForSelector(".slice:not(.pending)");
        const accuracy = await page.$eval(".scores dd", ({ textContent }) => Number.parseFloat(textContent));
        expect(accuracy).toBeGreaterThan(80);
        expect(await seenIn(page)).toMatchObject({ errors: [], violations: [] });
      }));

    test("twelve figures and the script twice share one module and one pool", async ({ site, course }) => {
      const gaps = [3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13];
      const tags = gaps.map((gap) => `<wide-margin points="0,0,-1; 0,${gap},1" c="Infinity"></wide-margin>`);
      const script = `<script src="${site.script}"></script>`;
      await page.goto(course.page(`${script}${streetTag()}${script}${tags.join("")}`));
      await expectLiveInWorker();
      const { widths, cores } = await page.evaluate(() => ({
        widths: [...document.querySelectorAll("wide-margin")].slice(1).map(({ model }) => model.width),
        cores: navigator.hardwareConcurrency,
      }));
      expect(widths).toEqual(gaps.map((gap) => expect.closeTo(gap, 9)));
      expect((await seenIn(page)).workers).toBeLessThanOrEqual(cores);
    });

    test("a reveal.js deck scales the figure, and leaves it its arrow keys", async ({ site, course }) => {
      const deck = `<link rel="stylesheet" href="${REVEAL}/reveal.css"><link rel="stylesheet" href="${REVEAL}/theme/black.css">
        <div class="reveal"><div class="slides">
          ${"<section>Words</section>".repeat(4)}<section>${streetTag()}</section><section>More words</section>
        </div></div>
        <script src="${REVEAL}/reveal.js"></script><script src="${site.script}"></script>
        <script>ready = Reveal.initialize({ transition: "none" })</script>`;
      const slide = () => page.evaluate(() => Reveal.getIndices().h);
      await page.setViewport({ width: 700, height: 600 });
      await page.goto(course.page(deck));
      await page.evaluate(() => ready.then(() => {}));
      await fitted(page);
      expect(await page.evaluate(() => document.querySelector("wide-margin").offsetWidth)).toBe(0);
      for (let turn = 0; turn < 4; turn++) await page.keyboard.press("ArrowRight");
      expect(await slide()).toBe(4);
      expect(await page.evaluate(() => Reveal.getScale())).toBeLessThan(0.8);
      await page.evaluate(
        () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
      );
      await expectLiveInWorker();

      for (const key of ["Home", "ArrowRight"]) await page.keyboard.press(key);
      expect((await streetOf(page)).points[0].x).toBeGreaterThan(0);
      expect(await slide()).toBe(4);
      await page.mouse.click(3, 3);
      await page.keyboard.press("ArrowRight");
      expect(await slide()).toBe(5);
    });
  });
}
