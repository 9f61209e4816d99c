// A figure on somebody else's page leaves that page alone, and is left alone by it.
import { expect } from "@playwright/test";
import { expectLive, fitted, seenIn, spy, streetTag } from "./figure.ts";
import { launch, serveSite, test } from "./fixtures.ts";
import { htmlPage } from "./server.ts";

const withScript = (site, body) => `${body}<script src="${site.script}"></script>`;
const paletteOf = (page) => page.evaluate(() => document.querySelector("wide-margin").figure.palette);

test("a page's styles do not reach into a figure", async ({ page, site, course }) => {
  const look = async (styles) => {
    await page.goto(course.page(withScript(site, `<style>${styles}</style>${streetTag()}`)));
    await fitted(page);
    return page.locator("wide-margin").screenshot();
  };
  const loud = `body { font: italic 900 40px/3 monospace; text-align: center; letter-spacing: 4px; text-transform: uppercase; }
    body { --ink: lime; --paper: red; --line: red; }
    button, select, canvas, p, label, .plot, .figure { border: 9px solid red !important; background: lime !important; }`;
  expect((await look(loud)).equals(await look(""))).toBe(true);
});

test("a figure's styles do not reach out, and its script sets no global of its own", async ({
  page,
  site,
  course,
}) => {
  await page.goto(course.page(`<button class="primary note">Hand in</button>${streetTag()}`));
  const state = () =>
    page.evaluate(() => {
      const style = getComputedStyle(document.querySelector("button"));
      return {
        button: [...style].map((name) => style.getPropertyValue(name)),
        sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
        globals: Object.keys(globalThis).filter((name) => !/^(lit|reactiveElement)/.test(name)),
        address: location.href,
        stored: localStorage.length + sessionStorage.length,
      };
    });
  const before = await state();
  await page.addScriptTag({ url: site.script });
  await expectLive(page);
  expect(await state()).toEqual(before);
});

test("it follows the page from light to dark, and takes custom properties", async ({
  page,
  site,
  course,
}) => {
  await page.goto(course.page(withScript(site, streetTag())));
  await fitted(page);
  expect((await paletteOf(page)).paper).toBe("#ffffff");
  await page.addStyleTag({ content: "body { background: #111; color: #eee }" });
  await expect.poll(async () => (await paletteOf(page)).paper).toBe("#16191e");
  await page.addStyleTag({ content: "wide-margin { --wm-class-0: #ff00ff; --wm-aspect: 2 / 1 }" });
  await expect.poll(async () => (await paletteOf(page)).classes[0]).toBe("#ff00ff");
  const { width, height } = await page.locator(".plot > canvas").boundingBox();
  expect(width / height).toBeCloseTo(2, 1);
});

test("the tag is defined as soon as its script has run", async ({ page, site, course }) => {
  const tag = `<script type="module">import "/dist/element.js"; document.title = typeof customElements.get("wide-margin")</script>`;
  await page.goto(site.add(htmlPage(tag)));
  await expect(page).toHaveTitle("function");
  await page.goto(course.page(withScript(site, "")));
  expect(await page.evaluate(() => typeof customElements.get("wide-margin"))).toBe("function");
});

test("removed figures are let go, in whatever view and in the middle of a fit", async ({
  page,
  site,
  course,
}) => {
  await page.addInitScript(spy);
  await page.goto(course.page(withScript(site, streetTag())));
  await page.evaluate(async () => {
    const { views } = document.querySelector("wide-margin").settings;
    const add = (attributes) => {
      const figure = document.body.appendChild(document.createElement("wide-margin"));
      figure.configure(attributes);
      return figure;
    };
    const figures = views.map((view) => add({ view }));
    await Promise.all(figures.map((figure) => new Promise((fit) => figure.addEventListener("fit", fit))));
    figures.push(add({ sample: "spiral", count: "10000", c: "1000" }));
    await new Promise(requestAnimationFrame);
    for (const figure of figures) figure.remove();
    globalThis.removed = figures.flatMap((element) => [new WeakRef(element), new WeakRef(element.figure)]);
  });
  await expectLive(page);
  await expect
    .poll(async () => {
      await page.requestGC();
      return page.evaluate(() => removed.filter((reference) => reference.deref()).length);
    })
    .toBe(0);
  expect((await seenIn(page)).errors).toEqual([]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test("a swipe over a figure in a frame scrolls the page", async ({ page, site, course }) => {
    const frame = `<iframe src="${site.url}#controls=none&views=street" width="340" height="1200"></iframe>`;
    await page.goto(course.page(frame));
    await fitted(page.frames()[1]);
    const box = await page.frameLocator("iframe").locator(".plot > canvas").boundingBox();
    const touch = await page.context().newCDPSession(page);
    const [x, y] = [box.x + 12, box.y + box.height - 12];
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    for (let up = 20; up <= 160; up += 20) {
      await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x, y: y - up }] });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(50);
  });
});

test("a policy that forbids WebAssembly is named, with what it must allow", async ({ page }) => {
  const site = await serveSite({ "content-security-policy": "script-src 'self'" });
  await page.goto(site.add(htmlPage(withScript(site, streetTag()))));
  await expect(page.locator("wide-margin")).toContainText("'wasm-unsafe-eval'").finally(site.close);
});

// V8 has no WebAssembly SIMD on an x86 processor without SSE4.1, and no WebAssembly at all without its compilers.
for (const [lack, flag] of [
  ["SIMD", "--no-enable-sse4-1"],
  ["WebAssembly", "--jitless"],
]) {
  test(`a browser without ${lack} gets a plain message`, async ({ site }) => {
    test.skip(lack === "SIMD" && process.arch !== "x64", "the flag is for x86");
    const browser = await launch("Chromium", [`--js-flags=${flag}`]);
    try {
      const page = await browser.newPage();
      await page.goto(site.url);
      await expect
        .poll(() => page.evaluate(() => document.querySelector("wide-margin").shadowRoot.textContent))
        .toContain("This browser cannot run widemargin, which needs WebAssembly SIMD");
    } finally {
      await browser.close();
    }
  });
}
