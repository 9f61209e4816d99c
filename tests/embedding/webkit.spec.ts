import { expect } from "@playwright/test";
import { SVC } from "../../dist/index.js";
import { webkitDriverPath, xvfbPath } from "../../scripts/browsers.mjs";
import { lacks } from "../../scripts/optional.mjs";
import { expectLive, fitted, STREET_LINK } from "./figure.ts";
import { test } from "./fixtures.ts";
import { withWebKit } from "./webkit.ts";

test("WebKit drags a point, gives Node's bits, and shows every step of the lesson", async ({ site }) => {
  test.skip(lacks(webkitDriverPath, "WebKitWebDriver") || lacks(xvfbPath, "Xvfb"));
  test.slow();
  await withWebKit(async (page) => {
    await page.goto(site.url + STREET_LINK);
    await expectLive(page);

    await page.evaluate(() =>
      document.querySelector("wide-margin").configure({ sample: "moons", kernel: "rbf", c: "10" }),
    );
    await fitted(page);
    // As text, so that the driver cannot round anything.
    const { X, y, options, weights } = JSON.parse(
      await page.evaluate(() => {
        const { X, y, options, model } = document.querySelector("wide-margin").figure.fit;
        return JSON.stringify({
          X,
          y,
          options: { ...options, tol: model.params.tol },
          weights: [...model.dualCoef, model.intercept],
        });
      }),
    );
    const model = await SVC.fit(X, y, options);
    expect(X).toHaveLength(60);
    expect(weights).toEqual([...model.dualCoef, model.intercept]);

    await page.goto(`${site.url}lesson/`);
    const unfinished = () =>
      [...document.querySelectorAll(".step")]
        .filter((step) => {
          const { shadowRoot } = step.querySelector("wide-margin");
          const isDrawn = (selector) =>
            shadowRoot?.querySelector(selector)?.getBoundingClientRect().width > 10;
          return (
            !isDrawn(".plot > canvas") || !isDrawn(".formula math") || shadowRoot.querySelector(".notice")
          );
        })
        .map(({ id }) => id);
    expect(await page.evaluate(() => document.querySelectorAll(".step").length)).toBeGreaterThan(10);
    await expect.poll(() => page.evaluate(unfinished), { timeout: 90_000 }).toEqual([]);
  });
});
