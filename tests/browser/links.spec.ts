import { expect, test } from "@playwright/test";
import { clickAt, open, pointsOf, settled } from "./helpers.ts";

const stateOf = (page) =>
  page.evaluate(() => {
    const { points, model } = document.querySelector("wide-margin");
    return { points, params: model?.params };
  });

test("a copied link restores the whole state in another tab", async ({ page, context }) => {
  await open(page, "sample=moons&gamma=2");
  await clickAt(page, { x: 3.5, y: 2.5 });
  await expect(page).toHaveURL(/#v=1&.*points=~/);
  const other = await context.newPage();
  await other.goto(page.url());
  await settled(other);
  expect(await stateOf(other)).toEqual(await stateOf(page));
});

for (const [view, sliders, last] of [
  ["challenge&reveal=true", ["Rescale w and b"], /rescale=10/],
  ["lift&sample=rings&kernel=poly&degree=2&lift=40", ["Turn", "Tilt"], /tilt=90/],
  ["gram", ["Row i", "Column j"], /pair=(\d+)\+\1\b/],
]) {
  test(`a link restores what was chosen in the view ${view}`, async ({ page }) => {
    const shown = async () => [
      await page.locator(".side").ariaSnapshot(),
      await page.locator(".formula").textContent(),
    ];
    await open(page, `view=${view}`);
    for (const name of sliders) await page.getByRole("slider", { name, exact: true }).press("End");
    await expect(page).toHaveURL(last);
    const before = await shown();
    await open(page, page.url().split("#v=1&")[1]);
    await expect.poll(shown).toEqual(before);
  });
}

test("an exercise names the tab, and does not invite a drag of points that are fixed", async ({ page }) => {
  await open(page, "heading=Exercise+3&readonly");
  await expect(page).toHaveTitle("Exercise 3");
  await expect(page.getByText("Drag a ringed point")).toBeHidden();
  await page.goto("./#v=1");
  await expect(page.getByText("Drag a ringed point")).toBeVisible();
});

test("a reload straight after an edit keeps it, even with no model", async ({ page }) => {
  await open(page, "sample=overlapping&c=Infinity");
  const reloaded = page.waitForEvent("load");
  await page.evaluate(() => {
    const element = document.querySelector("wide-margin");
    element.points = [...element.points, { x: 3.5, y: 2.5, label: -1 }];
    element.addEventListener("settingschange", () => location.reload());
  });
  await reloaded;
  await settled(page);
  expect((await pointsOf(page)).at(-1)).toEqual({ x: 3.5, y: 2.5, label: -1 });
  await expect(page.locator(".obstacle")).toContainText("no solution");
});

test("points too many for a link are said to be so, and survive a reload", async ({ page }) => {
  await open(page);
  await page.evaluate(() => {
    document.querySelector("wide-margin").points = Array.from({ length: 4000 }, (_, i) => ({
      x: Math.sin(i) + 3 * (i % 2),
      y: Math.cos(1.7 * i),
      label: i % 2,
    }));
  });
  await expect(page.getByRole("alert")).toContainText("do not fit in a link");
  const before = await pointsOf(page);
  await page.reload();
  await settled(page);
  expect(await pointsOf(page)).toEqual(before);
});

test("a bad value gets a visible notice and its default, and stays text", async ({ page }) => {
  await open(page, "c=<b>big</b>&kernel=rbf");
  await expect(page.getByRole("alert")).toContainText("Ignored c=“<b>big</b>”: it must be a number above 0");
  expect((await stateOf(page)).params).toMatchObject({ C: 1, kernel: "rbf" });
  await page.getByRole("button", { name: "Dismiss" }).click();
  await expect(page.getByRole("alert")).toBeEmpty();
});

test("a link followed in the same tab opens, and Undo brings one's own points back", async ({ page }) => {
  await open(page);
  await clickAt(page, { x: 3.5, y: 2.5 });
  const own = await pointsOf(page);
  await page.goto("./#v=1&sample=xor");
  await expect(page.getByLabel("Data")).toHaveValue("xor");
  await page.getByRole("button", { name: "Undo" }).click();
  expect(await pointsOf(page)).toEqual(own);
});

test("a link followed just after an edit is not overwritten by that edit", async ({ page }) => {
  await open(page);
  await page.evaluate(async () => {
    const element = document.querySelector("wide-margin");
    element.configure({ c: "3" });
    await new Promise((resolve) => element.addEventListener("settingschange", resolve));
    location.hash = "v=1&sample=xor";
    // This makes the write that was put off happen now, between the new address and its event.
    dispatchEvent(new Event("pagehide"));
  });
  await expect(page.getByLabel("Data")).toHaveValue("xor");
  await expect(page).toHaveURL(/sample=xor/);
});

test("the site's header keeps to one line on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await open(page);
  const [logo, links] = [
    await page.locator(".site-name svg").boundingBox(),
    await page.getByRole("navigation").boundingBox(),
  ];
  expect(links.x).toBeGreaterThan(logo.x + logo.width);
});

test("on a narrow phone the logo leads to the playground, and the other pages keep their links", async ({
  page,
}) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await page.goto("marking/");
  await expect(page.getByRole("navigation").getByRole("link")).toHaveText([
    "Lesson",
    "Your data",
    "Marking",
    "Manual",
  ]);
  await page.getByRole("link", { name: "widemargin" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("The widest street");
});
