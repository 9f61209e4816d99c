// One press of Tune leads to a model, whatever else is going on.
import { availableParallelism } from "node:os";
import { expect, test } from "@playwright/test";
import { button, tune } from "./your-data.ts";

/** Blocks the page's worker for good inside `new Worker`, as Firefox can, the first `times` that it gets there. */
async function freezeSpawning(page, times) {
  const seen = { frozen: 0 };
  await page.route("**/may-spawn", (route) => (seen.frozen < times ? seen.frozen++ : route.fulfill()));
  await page.route("**/freeze.js", (route) =>
    route.fulfill({
      contentType: "text/javascript",
      body: `globalThis.Worker = class extends Worker {
        constructor(...given) {
          const request = new XMLHttpRequest();
          request.open("GET", "/may-spawn", false);
          request.send();
          super(...given);
        }
      };`,
    }),
  );
  await page.route("**/worker/main.ts*", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `import "/freeze.js";${await response.text()}` });
  });
  return seen;
}

async function openSample(page) {
  await page.goto("data/");
  await page.locator(".samples button").first().click();
}

test.describe("a worker that freezes while it starts another", () => {
  test.skip(availableParallelism() < 2, "with one core, no other is started");

  test("is replaced, and the search gives the same figure", async ({ page }) => {
    await openSample(page);
    await tune(page);
    const undisturbed = await page.locator(".search").innerText();

    const seen = await freezeSpawning(page, 1);
    await openSample(page);
    await tune(page);
    expect(seen.frozen).toBe(1);
    expect(await page.locator(".search").innerText()).toBe(undisturbed);
  });

  test("is reported if it does so every time", async ({ page }) => {
    await freezeSpawning(page, Infinity);
    await openSample(page);
    await button(page, "Tune a model").click();
    await expect(page.locator("#tune .notice")).toContainText("froze", { timeout: 45_000 });
  });
});

test("on a phone, the Tune button stays put while columns are read", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 800 });
  await page.goto("data/");
  await page.evaluate(() => {
    globalThis.tops = new Set();
    new MutationObserver(() => {
      const box = document.querySelector("#tune button.primary")?.getBoundingClientRect();
      if (box) tops.add(Math.round(box.top + scrollY));
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
    // Late answers, so that the page is drawn while it waits for them.
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (...given) {
      setTimeout(() => postMessage.apply(this, given), 200);
    };
  });
  await page.locator(".samples button").first().click();
  const summary = page.locator("#columns .summary:not(.pending)");
  const before = await summary.innerText();
  await page.locator(".features").getByRole("checkbox").nth(1).uncheck();
  await expect(summary).not.toHaveText(before, { useInnerText: true });
  expect(await page.evaluate(() => [...tops])).toHaveLength(1);
});
