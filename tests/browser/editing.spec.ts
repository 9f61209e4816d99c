import { expect, test } from "@playwright/test";
import { parseTyped } from "../../web/src/text/decimal.ts";
import { clickAt, drag, open, pixelOf, pointsOf, press, settingsOf, settled, swipe } from "./helpers.ts";

const FOUR = "x-range=-4+4&y-range=-3+3&points=-2,0,-1;-3,2,-1;2,0,1;3,-2,1";
const near = (x, y, label) => ({ x: expect.closeTo(x, 1), y: expect.closeTo(y, 1), label });

test("points are added, dragged, relabelled and deleted, and each edit is one undo", async ({ page }) => {
  await open(page, FOUR);
  const states = [await pointsOf(page)];
  const record = async () => states.push(await pointsOf(page));

  await press(page, "−1");
  await clickAt(page, { x: -1, y: -2 });
  await record();
  expect(states.at(-1)[4]).toEqual(near(-1, -2, -1));
  await drag(page, { x: -1, y: -2 }, { x: 1, y: 2 });
  await record();
  expect(states.at(-1)[4]).toEqual(near(1, 2, -1));
  await clickAt(page, { x: 1, y: 2 });
  await page.getByLabel("Class", { exact: true }).selectOption("+1");
  await record();
  expect(states.at(-1)[4]).toEqual(near(1, 2, 1));
  await press(page, "Delete");
  expect(await pointsOf(page)).toEqual(states[0]);

  for (const state of states.toReversed()) {
    await press(page, "Undo");
    expect(await pointsOf(page)).toEqual(state);
  }
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  await page.keyboard.press("Control+Shift+Z");
  expect(await pointsOf(page)).toEqual(states[1]);
  await press(page, "Reset");
  expect(await pointsOf(page)).toEqual(states[0]);
});

test("a point moves without dragging: by two clicks, or by typing", async ({ page }) => {
  await open(page, FOUR);
  await clickAt(page, { x: 2, y: 0 });
  await press(page, "Move to…");
  await clickAt(page, { x: 1, y: 1 });
  expect((await pointsOf(page)).slice(2)).toEqual([near(1, 1, 1), near(3, -2, 1)]);
  await page.getByLabel("x₂").fill("−1.25");
  await page.keyboard.press("Enter");
  expect((await pointsOf(page))[2].y).toBe(-1.25);
});

test("coordinates take fractions and decimal commas, and refuse what is ambiguous", async ({ page }) => {
  await open(page, FOUR);
  await expect(page.getByText("Click a point to edit it")).toBeVisible();
  await clickAt(page, { x: 2, y: 0 });
  const plot = await page.locator(".plot").boundingBox();
  for (const [typed, y] of [
    ["1/2", 0.5],
    ["-0,25", -0.25],
    ["1,500", -0.25],
  ]) {
    await page.getByLabel("x₂").fill(typed);
    await page.keyboard.press("Enter");
    expect((await pointsOf(page))[2].y).toBe(y);
  }
  const complaint = page.getByRole("group", { name: "Selected point" }).getByRole("alert");
  await expect(complaint).toContainText("no comma between thousands");
  expect(await page.locator(".plot").boundingBox()).toEqual(plot);
  await page.getByLabel("x₂").fill("1");
  await page.keyboard.press("Enter");
  await expect(complaint).toBeEmpty();
});

test("the first click after typing reaches its button, and the editor stays under the pointer", async ({
  page,
}) => {
  await open(page, FOUR);
  const editor = page.getByRole("group", { name: "Selected point" });
  await clickAt(page, { x: 2, y: 0 });
  const { x } = await editor.boundingBox();
  await page.getByLabel("x₁").fill("-1");
  await page.getByLabel("x₂").click({ delay: 100 });
  await settled(page);
  expect((await editor.boundingBox()).x).toBe(x);
  await page.getByLabel("x₂").fill("2.5");
  await editor.getByRole("button", { name: "Delete" }).click({ delay: 100 });
  expect(await pointsOf(page)).toHaveLength(3);
  await press(page, "Undo");
  expect((await pointsOf(page))[2]).toEqual(near(-1, 2.5, 1));
});

test("Escape drops what was typed, and keeps the focus", async ({ page }) => {
  await open(page, FOUR);
  const before = await pointsOf(page);
  await clickAt(page, { x: 2, y: 0 });
  await page.getByLabel("x₁").pressSequentially("5");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("application")).toBeFocused();
  await page.getByLabel("C, exact value").pressSequentially("5");
  await page.keyboard.press("Escape");
  await expect(page.getByLabel("C, exact value")).toBeFocused();
  await page.keyboard.press("Tab");
  expect([await pointsOf(page), (await settingsOf(page)).c]).toEqual([before, 1]);
});

test("every number field takes the same forms", async ({ page }) => {
  await open(page, `${FOUR}&view=kkt&multipliers=0`);
  await clickAt(page, { x: 2, y: 0 });
  for (const [typed, value] of [
    ["0,5", 0.5],
    ["1 1/4", 1.25],
    ["1/sqrt(1/4)", 2],
  ]) {
    for (const name of ["C, exact value", "x₂", "Multiplier of Point 1"]) {
      await page.getByLabel(name).fill(typed);
      await page.keyboard.press("Enter");
    }
    const { c, points, multipliers } = await settingsOf(page);
    expect([c, points[2].y, parseTyped(multipliers[0])]).toEqual([value, value, value]);
    await expect(page.locator(".notice")).toHaveCount(0);
  }
});

test("the worksheet takes C and its own hint key by key, and asks a rough width for more decimals", async ({
  page,
}) => {
  await open(page, "homework&points=1,1,-1,A;3,3,1,B&c=0.25");
  const entries = {
    "Multiplier of A": "C",
    "Multiplier of B": "0,25",
    "w₁": "2C",
    "w₂": "½",
    b: "-1 2/2",
    Width: "2.83",
  };
  for (const [name, text] of Object.entries(entries)) {
    await page.getByLabel(name, { exact: true }).pressSequentially(text);
    await expect(page.getByLabel(name, { exact: true })).toHaveValue(text);
  }
  await expect(page.locator(".kkt-verdict")).toContainText("more decimals for the width");
  await page.getByLabel("Width").fill("2/sqrt(1/2)");
  await expect(page.locator(".kkt-verdict")).toContainText("Solved");
});

test("undo keeps a later zoom", async ({ page }) => {
  await open(page, FOUR);
  await clickAt(page, { x: 0, y: 2 });
  await press(page, "Zoom in");
  const { zoom } = await settingsOf(page);
  await press(page, "Undo");
  expect(await settingsOf(page)).toMatchObject({ zoom, points: { length: 4 } });
});

test("a point that is typed far away leaves the others clear of the plot's edge", async ({ page }) => {
  await open(page, FOUR);
  await clickAt(page, { x: 2, y: 0 });
  await page.getByLabel("x₁").fill("400");
  await page.keyboard.press("Enter");
  await settled(page);
  const plot = await page.locator(".plot").boundingBox();
  for (const point of await pointsOf(page)) {
    const { x } = await pixelOf(page, point);
    expect(Math.min(x - plot.x, plot.x + plot.width - x)).toBeGreaterThan(30);
  }
});

test("each press of an arrow key is one undo, however long it is held", async ({ page }) => {
  await open(page, FOUR);
  await page.getByRole("application").press("n");
  await page.keyboard.press("ArrowRight");
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("ArrowRight");
  await page.keyboard.up("ArrowRight");
  for (const x of [-1.6, -1.9, -2]) {
    expect((await pointsOf(page))[0].x).toBeCloseTo(x, 1.5);
    await page.keyboard.press("Control+z");
  }
});

test("the keyboard reaches, moves, relabels, adds and deletes points, and says what changed", async ({
  page,
}) => {
  await open(page, FOUR);
  const said = page.getByRole("status").first();
  await page.getByRole("application").focus();
  await page.keyboard.press("n");
  await expect(said).toContainText("Point 1 of 4, class −1, at (−2, 0), on the margin");
  await page.keyboard.press("ArrowRight");
  await expect(said).toHaveText(/Point 1 is at \(−1\.9, 0\)\. 2 support vectors.*3\.9 wide/);
  await page.keyboard.press("l");
  await page.keyboard.press("a");
  await page.keyboard.press("End");
  await page.keyboard.press("p");
  await page.keyboard.press("Delete");
  expect((await pointsOf(page)).map(({ label }) => label)).toEqual([1, -1, 1, 1]);
  await page.keyboard.press("Control+z");
  expect(await pointsOf(page)).toHaveLength(5);
});

test("choosing other data does not lose one's own points", async ({ page }) => {
  await open(page, FOUR);
  const own = await pointsOf(page);
  await page.getByLabel("Data").selectOption("wave");
  await press(page, "Undo");
  expect(await pointsOf(page)).toEqual(own);
  expect(await page.evaluate(() => document.querySelector("wide-margin").model.kind)).toBe("SVC");
});

test("C slides up to the hard margin, and a bad typed value changes nothing", async ({ page }) => {
  await open(page);
  const C = () => page.evaluate(() => String(document.querySelector("wide-margin").model.params.C));
  await page.getByRole("slider", { name: /^C/ }).press("End");
  await settled(page);
  expect(await C()).toBe("Infinity");
  for (const typed of ["0.37", "-2"]) {
    await page.getByLabel("C, exact value").fill(typed);
    await page.keyboard.press("Enter");
    await settled(page);
    expect(await C()).toBe("0.37");
  }
  await expect(page.getByRole("alert")).toContainText("C must be a number above 0");
});

test("a read-only figure cannot be edited", async ({ page }) => {
  await open(page, `readonly&${FOUR}`);
  const before = await pointsOf(page);
  await drag(page, { x: 2, y: 0 }, { x: 1, y: 1 });
  await clickAt(page, { x: 0, y: 2 });
  for (const key of ["n", "a", "l", "ArrowUp", "Delete"]) await page.keyboard.press(key);
  expect(await pointsOf(page)).toEqual(before);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  async function swipeFrom(page, from, by) {
    const start = await pixelOf(page, from);
    const scrolled = await page.evaluate(() => scrollY);
    await swipe(page, start, by);
    await settled(page);
    return () => page.evaluate((before) => scrollY - before, scrolled);
  }

  test("a finger on a point drags it, and a tap adds one", async ({ page }) => {
    await open(page, FOUR);
    const scroll = await swipeFrom(page, { x: 2, y: 0 }, [0, -80]);
    expect((await pointsOf(page))[2].y).toBeGreaterThan(1.5);
    expect(await scroll()).toBe(0);
    const { x, y } = await pixelOf(page, { x: 0, y: -2 });
    await page.touchscreen.tap(x, y);
    expect((await pointsOf(page))[4]).toEqual(near(0, -2, 1));
  });

  test("a point in any corner of the plot can be tapped", async ({ page }) => {
    await open(page, "x-range=-4+4&y-range=-3+3&points=-3.7,2.7,-1;-3.7,-2.7,-1;3.7,2.7,1;3.7,-2.7,1");
    for (const [index, point] of (await pointsOf(page)).entries()) {
      const { x, y } = await pixelOf(page, point);
      await page.touchscreen.tap(x, y);
      await expect(page.getByRole("group", { name: "Selected point" })).toContainText(`Point ${index + 1}`);
      await page.getByRole("button", { name: "Close" }).tap();
    }
  });

  test("the editor opens in view, and neither it nor its closing moves the plot", async ({ page }) => {
    await open(page, FOUR);
    const before = await pointsOf(page);
    const { x, y } = await pixelOf(page, { x: 3, y: -2 });
    // On the page, which scrolls if the editor needs room.
    const layout = async () => {
      await page.evaluate(() => scrollTo(0, 0));
      return [await page.locator(".plot").boundingBox(), await page.locator("wide-margin").boundingBox()];
    };
    const still = await layout();
    await page.touchscreen.tap(x, y);
    await expect(page.getByRole("group", { name: "Selected point" })).toBeInViewport({ ratio: 1 });
    await expect(page.locator(".plot")).toBeInViewport({ ratio: 1 });
    expect(await layout()).toEqual(still);
    const editor = await page.getByRole("group", { name: "Selected point" }).boundingBox();
    expect(editor.y, "it covers none of the plot").toBeGreaterThanOrEqual(still[0].y + still[0].height);
    await page.getByRole("button", { name: "Close" }).tap();
    await expect(page.getByRole("group", { name: "Selected point" })).toHaveCount(0);
    expect(await layout()).toEqual(still);
    expect(await pointsOf(page)).toEqual(before);
  });

  test("the first tap after typing reaches its button", async ({ page }) => {
    await open(page, FOUR);
    const { x, y } = await pixelOf(page, { x: 2, y: 0 });
    await page.touchscreen.tap(x, y);
    await page.getByLabel("x₁").tap();
    await page.keyboard.type("no number");
    await page.getByRole("button", { name: "Delete" }).tap();
    expect(await pointsOf(page)).toHaveLength(3);
  });

  test("the editor of a point at the foot of the screen is brought into view", async ({ page }) => {
    await open(page, FOUR);
    const { x, y } = await pixelOf(page, { x: -3, y: 2 });
    await page.setViewportSize({ width: 360, height: Math.round(y) + 30 });
    await page.touchscreen.tap(x, y);
    await expect(page.getByRole("group", { name: "Selected point" })).toBeInViewport({ ratio: 0.99 });
  });

  for (const [place, settings] of [
    ["an empty place", FOUR],
    ["a crowd of points", "sample=overlapping&count=2000"],
  ]) {
    test(`a swipe over ${place} scrolls the page and edits nothing`, async ({ page }) => {
      await open(page, settings);
      const before = await pointsOf(page);
      const scroll = await swipeFrom(page, { x: 0, y: -0.5 }, [0, -100]);
      await expect.poll(scroll).toBeGreaterThan(40);
      expect(await pointsOf(page)).toEqual(before);
    });
  }
});

test("neither hint of a one-class figure breaks across lines, at any width", async ({ page }) => {
  await open(page, "sample=cluster");
  for (let width = 320; width <= 1280; width += 20) {
    await page.setViewportSize({ width, height: 800 });
    for (const hint of ["Click the plot to add a point", "Click a point to edit it"])
      expect((await page.getByText(hint).boundingBox()).height, `${hint}, at ${width}`).toBe(16);
  }
});
