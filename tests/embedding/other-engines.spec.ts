// The point editor and a finger's drag, in the engines that tests/browser does not run in.
import { expect } from "@playwright/test";
import { webkitDriverPath, xvfbPath } from "../../scripts/browsers.mjs";
import { lacks } from "../../scripts/optional.mjs";
import { fitted, pixelsOf, STREET_LINK, streetOf } from "./figure.ts";
import { launch, test } from "./fixtures.ts";
import { withWebKit } from "./webkit.ts";

async function withFirefox(use) {
  const browser = await launch("Firefox");
  try {
    const page = await browser.newPage();
    await page.setViewport({ width: 1200, height: 950 });
    await use(page);
  } finally {
    await browser.close();
  }
}

async function click(page, [x, y]) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.up();
  await fitted(page);
}

/** Clicks a part of the editor. In a field, what is typed next replaces its text. */
async function clickIn(page, selector) {
  const middle = (selector) => {
    const { x, y, width, height } = document
      .querySelector("wide-margin")
      .shadowRoot.querySelector(selector)
      .getBoundingClientRect();
    return [x + width / 2, y + height / 2].map(Math.round);
  };
  await click(page, await page.evaluate(middle, `.inspector ${selector}`));
  await page.evaluate(() => document.querySelector("wide-margin").shadowRoot.activeElement?.select?.());
}

async function expectEditing(page) {
  const second = async () => (await streetOf(page)).points[1];
  const pick = async () => click(page, (await pixelsOf(page, page, [await second()]))[0]);
  await pick();
  await clickIn(page, "input");
  await page.keyboard.type("2,5");
  await clickIn(page, "label + label input");
  await page.keyboard.type("1/2");
  await page.keyboard.press("Enter");
  await expect.poll(second).toMatchObject({ x: 2.5, y: 0.5 });

  await page.keyboard.type("7");
  await page.keyboard.press("Escape");
  expect(
    await page.evaluate(() => document.querySelector("wide-margin").shadowRoot.activeElement?.localName),
  ).toBe("canvas");
  expect(await second()).toMatchObject({ x: 2.5, y: 0.5 });

  await pick();
  await clickIn(page, "input");
  await page.keyboard.type("4");
  await clickIn(page, ".editors button:last-child");
  expect((await streetOf(page)).points.map(({ x }) => x)).toEqual([0, -2, 5]);
}

async function expectTouchDrag(page) {
  await page.evaluate(() =>
    addEventListener("pointerdown", ({ pointerType }) => Object.assign(globalThis, { pointerType })),
  );
  const places = await pixelsOf(
    page,
    page,
    [0, 0.4, 0.8, 1.2].map((y) => ({ x: 0, y })),
  );
  await page.touchscreen.touchStart(...places[0]);
  for (const place of places.slice(1)) await page.touchscreen.touchMove(...place);
  await page.touchscreen.touchEnd();
  await expect.poll(async () => (await streetOf(page)).points[0].y).toBeCloseTo(1.2, 1);
  expect(await page.evaluate(() => [globalThis.pointerType, scrollY])).toEqual(["touch", 0]);
}

for (const [name, withPage] of Object.entries({ Firefox: withFirefox, WebKit: withWebKit }))
  test(`${name} edits a point by typing, and drags one by touch`, async ({ site }) => {
    test.skip(name === "WebKit" && (lacks(webkitDriverPath, "WebKitWebDriver") || lacks(xvfbPath, "Xvfb")));
    test.slow();
    await withPage(async (page) => {
      // The wide editor floats, and the narrow one opens under the plot.
      for (const width of ["", "360px"]) {
        await page.goto("about:blank");
        await page.goto(`${site.url}${STREET_LINK}&views=street&controls=none`);
        await page.evaluate(
          (width) => Object.assign(document.querySelector("wide-margin").style, { width }) && null,
          width,
        );
        await expect
          .poll(() => page.evaluate(() => document.querySelector("wide-margin").figure.frame.width < 480))
          .toBe(!!width);
        await fitted(page);
        await expectEditing(page);
        await expectTouchDrag(page);
      }
    });
  });
