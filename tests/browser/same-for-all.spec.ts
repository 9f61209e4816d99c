// A link is the figure. tests/web/figure.test.ts tries the same over random edits.
import { expect, test } from "@playwright/test";
import {
  clickAt,
  drag,
  open,
  pixelOf,
  pointsOf,
  press,
  reopen,
  settingsOf,
  settled,
  touch,
} from "./helpers.ts";
import { openView, ready } from "./views/reading.ts";

const modelOf = (page) => page.evaluate(() => JSON.stringify(document.querySelector("wide-margin").model));
const frameOf = (page) => page.evaluate(() => ({ ...document.querySelector("wide-margin").figure.frame }));
const offPlot = (page) => page.getByRole("button", { name: /off the plot/ });

for (const kernel of ["linear", "poly", "rbf", "sigmoid"]) {
  test(`after a slider and a drag, the model is its link's: ${kernel}`, async ({ page }) => {
    await open(page, `sample=moons&kernel=${kernel}`);
    await page.getByRole("slider", { name: /^C/ }).press("PageDown");
    await drag(page, (await pointsOf(page))[7], { x: 0, y: 0.3 });
    await page.getByRole("slider", { name: /^C/ }).press("ArrowRight");
    await settled(page);
    const model = await modelOf(page);
    await reopen(page);
    expect(await modelOf(page)).toBe(model);
  });
}

test("undo brings tied multipliers back as they were", async ({ page }) => {
  await open(page, "points=0,0,-1;0,2,-1;2,0,1;2,2,1&c=Infinity");
  const model = await modelOf(page);
  for (const y of [0, 2]) {
    await drag(page, { x: 2, y }, { x: 1.5, y });
    await press(page, "Undo");
    expect(await modelOf(page)).toBe(model);
  }
});

test("the lift's camera does not remember the points before an edit", async ({ page }) => {
  await openView(page, "lift", "sample=xor&count=8&kernel=poly&degree=2");
  await drag(page, (await pointsOf(page))[0], { x: -2.5, y: 0.3 });
  await ready(page);
  const turn = await page.getByRole("slider", { name: "Turn" }).inputValue();
  await reopen(page);
  await expect(page.getByRole("slider", { name: "Turn" })).toHaveValue(turn);
});

test("the address comes back with the figure, by way of the lesson", async ({ page }) => {
  await open(page);
  await clickAt(page, { x: 3.5, y: -2.5 });
  await expect(page).toHaveURL(/points=/);
  const address = page.url();
  await page.getByRole("link", { name: "Lesson" }).click();
  await page.getByRole("link", { name: "Playground", exact: true }).click();
  await expect(page).toHaveURL(address);
});

test("a class that has lost its last point keeps its colour, and its place on offer", async ({ page }) => {
  const key = () => page.locator(".classes button").allInnerTexts();
  await open(page, "points=0,0,a;2,0,b;2,2,c");
  await page.getByRole("application").press("n");
  for (const _ of "ab") await page.keyboard.press("Delete");
  await reopen(page);
  expect(await key()).toEqual(["a", "b", "c"]);

  await open(page, "points=0,0,yes;2,0,yes");
  await expect(page.locator(".obstacle")).toContainText("Add a point of another class");
  await clickAt(page, { x: 1, y: 0.5 });
  await expect(page.locator(".formula")).toBeVisible();
});

test("the probe and the challenge's line start in one place, on any screen and at any zoom", async ({
  page,
}) => {
  for (const view of ["probe", "challenge"]) {
    await page.setViewportSize({ width: 1280, height: 800 });
    await openView(page, view, "c=Infinity&points=0,0,-1;7,3,1;9,1,1");
    const formula = await page.locator(".formula").textContent();
    await page.setViewportSize({ width: 340, height: 640 });
    await page.addStyleTag({ content: "wide-margin { --wm-aspect: 1 }" });
    await press(page, "Zoom out");
    await expect(page.locator(".formula")).toHaveText(formula);
  }
});

test("the axes follow a point that is typed off the plot", async ({ page }) => {
  await open(page);
  await page.getByRole("application").press("n");
  for (const [name, value] of [
    ["x₁", "6"],
    ["x₂", "5"],
  ]) {
    await page.getByLabel(name).fill(value);
    await page.keyboard.press("Enter");
  }
  await reopen(page);
  const { x, y } = await frameOf(page);
  expect(x[1] > 6 && y[1] > 5).toBe(true);
  await expect(offPlot(page)).toHaveCount(0);
});

test("points beyond given axes are counted, and one press shows them", async ({ page }) => {
  await open(page, "points=0,0,-1;4,4,1;6,5,1&x-range=-4+4&y-range=-3+3");
  await expect(offPlot(page)).toHaveText("Show 2 points off the plot");
  await offPlot(page).click();
  await expect(offPlot(page)).toHaveCount(0);
  await press(page, "Reset");
  await expect(offPlot(page)).toBeVisible();
});

test("the mouse and the keys zoom and pan, and leave the points alone", async ({ page }) => {
  await open(page);
  const { xScale } = await frameOf(page);
  await page.getByRole("application").press("+");
  expect((await frameOf(page)).xScale / xScale).toBeCloseTo(1.5, 2);
  await page.keyboard.press("-");
  await drag(page, { x: -3.5, y: 2 }, { x: -2.5, y: 2 });
  expect((await frameOf(page)).x).toEqual([expect.closeTo(-5, 1), expect.closeTo(3, 1)]);
  await page.keyboard.press("Shift+ArrowRight");
  expect((await frameOf(page)).x[0]).toBeCloseTo(-4, 1);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -200);
  await page.keyboard.up("Control");
  await expect(offPlot(page)).toBeVisible();
  await press(page, "Fit to points");
  await expect(offPlot(page)).toHaveCount(0);
  expect((await settingsOf(page)).points).toBeNull();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test("two fingers zoom, and leave the points alone", async ({ page }) => {
    await open(page, "points=-3,-2,-1;3,-2,1&x-range=-4+4&y-range=-3+3");
    const [{ xScale }, points] = [await frameOf(page), await pointsOf(page)];
    const [left, right] = [await pixelOf(page, { x: -1, y: 0 }), await pixelOf(page, { x: 1, y: 0 })];
    await touch(page, [left, [-xScale, 0]], [right, [xScale, 0]]);
    await expect.poll(async () => (await frameOf(page)).xScale / xScale).toBeCloseTo(2, 1);
    expect(await pointsOf(page)).toEqual(points);
  });
});

test("the tabs and a view's handles leave the browser's shortcuts alone", async ({ page }) => {
  await openView(page, "probe", "probe=3+2");
  for (const control of [page.getByRole("tab", { selected: true }), page.locator(".handle").first()]) {
    const isTaken = (altKey) =>
      control.evaluate(
        (element, altKey) =>
          !element.dispatchEvent(
            new KeyboardEvent("keydown", { key: "ArrowLeft", altKey, bubbles: true, cancelable: true }),
          ),
        altKey,
      );
    expect([await isTaken(true), await isTaken(false)]).toEqual([false, true]);
    await openView(page, "probe", "probe=3+2");
  }
});
