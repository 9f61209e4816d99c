import { expect, test } from "@playwright/test";
import { coverage, placesOnLevel, ringedPoints } from "../drawing.ts";
import { press, settled } from "../helpers.ts";
import { expectShown, numbersIn, openView, ready, results, solution, tableRows } from "./reading.ts";

test.describe("kkt", () => {
  test("every point is on the staircase, and b comes from free support vectors only", async ({ page }) => {
    await openView(page, "kkt", "sample=overlapping&c=2");
    const { points, b, dual } = await solution(page);
    const free = points.filter(({ a }) => a > 0 && a < 2);
    const rows = await tableRows(page, "b from each free support vector");
    expect(rows.flatMap(({ index }) => index ?? [])).toEqual(free.map(({ index }) => index).slice(0, 3));
    expect(points.some(({ a }) => a === 2)).toBe(true);
    for (const { cells } of rows) expect(cells.at(-1)).toBeCloseTo(b, 2.9);

    const offStaircase = await page.locator(".side .chart").evaluate((chart) => {
      const stairs = chart.querySelector(".broad");
      return Array.from(chart.querySelectorAll(".mark"), (mark) => {
        const { e: x, f: y } = mark.transform.baseVal.consolidate().matrix;
        return !stairs.isPointInStroke({ x, y });
      });
    });
    expect(offStaircase.length).toBeGreaterThan(20);
    expect(offStaircase).not.toContain(true);

    const slider = page.getByRole("slider", { name: "multiplier against" });
    await slider.press("Home");
    const worst = points.reduce((least, point) => (point.t * point.f < least.t * least.f ? point : least));
    await expect(slider).toHaveAttribute("aria-valuetext", new RegExp(`^Point ${worst.index + 1}:`));
    const lines = await page.locator(".formula .equation").allTextContents();
    const [mu, slack, product] = numbersIn(lines[1]).slice(-3);
    expect([mu, product]).toEqual([0, 0]);
    expectShown(slack, 1 - worst.t * worst.f);
    expect(numbersIn(lines[2])).toHaveLength(2);
    for (const objective of numbersIn(lines[2])) expectShown(objective, dual);
  });

  test("with no free support vector it says so, and a point on the margin can have a = 0", async ({
    page,
  }) => {
    await openView(page, "kkt", "c=0.001");
    await expect(page.locator(".side")).toContainText("No support vector is free");
    await openView(page, "kkt", "points=1,1,-1;3,3,1;4,2,1&c=Infinity");
    const slider = page.getByRole("slider", { name: "multiplier against" });
    await slider.press("End");
    await expect(slider).toHaveAttribute("aria-valuetext", "Point 3: t·f = 1.00, on the margin, a = 0");
  });

  const PROBLEM = "points=1,1,-1,A;0,1,-1,B;3,3,1,C;4,2,1,D&x-range=-1+5&y-range=-0.5+4.5";
  const type = async (page, name, text) => {
    const field = page.getByRole("textbox", { name: `Multiplier of ${name}` });
    await field.fill(text);
    await field.press("Enter");
    await ready(page);
  };
  const checks = (page) =>
    page.locator(".kkt-checks [role=img]").evaluateAll((signs) => signs.map((sign) => sign.ariaLabel));

  test("homework marks each condition, and gives nothing away", async ({ page }) => {
    await openView(page, "street", `${PROBLEM}&c=10&homework=true`);
    await expect(page.getByRole("tab")).toHaveText(["KKT", "Gram"]);
    await press(page, "Table of points");
    const boundary = await placesOnLevel(page, 0);
    for (const tab of ["Gram", "KKT"]) {
      await page.getByRole("tab", { name: tab }).click();
      await ready(page);
      expect(await coverage(page, "ink", boundary)).toBeLessThan(0.1);
      await expect(page.locator(".twin")).not.toContainText("multiplier");
      await expect(page.getByRole("application")).not.toHaveAccessibleName(/support/);
    }
    await expect(page.getByRole("button", { name: "Try your own" })).toHaveCount(0);

    await type(page, "A", "1/2");
    expect((await checks(page)).slice(0, 2)).toEqual(["holds", "fails"]);
    await type(page, "C", "½");
    expect(await checks(page)).toEqual(["holds", "holds", "fails"]);
    for (const name of "AC") await type(page, name, "11");
    expect((await checks(page)).slice(0, 2)).toEqual(["fails", "holds"]);
    await type(page, "A", "0.25");
    await type(page, "C", " 1 / 4 ");
    expect(await checks(page)).toEqual(["holds", "holds", "holds"]);
    await expect(page.getByRole("status").filter({ hasText: "are optimal" })).toHaveCount(1);
    await expect(page.locator(".formula")).not.toContainText("b=");
    await page.getByRole("textbox", { name: "Multiplier of C" }).blur();
    await settled(page);
    expect(await coverage(page, "ink", boundary)).toBeGreaterThan(0.9);
    expect(await ringedPoints(page)).toEqual([0, 2]);
  });

  test("a typing slip is named and loses nothing, nor does a look at the answer or a reload", async ({
    page,
  }) => {
    await openView(page, "kkt", `${PROBLEM}&c=Infinity`);
    await press(page, "Try your own multipliers");
    await type(page, "A", "1/3");
    await type(page, "C", "1/0");
    await expect(page.getByRole("textbox", { name: "Multiplier of C" })).toHaveAccessibleDescription(
      /number or a fraction/,
    );
    await type(page, "C", "1/3");
    await expect(page.locator(".formula")).toContainText(/\(0\.667,0\.667\),b=−2\.67/);
    await expect(page.locator(".side .notice")).toHaveCount(0);
    for (let presses = 0; presses < 2; presses++) await press(page, "Try your own multipliers");
    await expect(page).toHaveURL(/multipliers=/);
    await page.reload();
    await expect(page.getByRole("textbox", { name: "Multiplier of C" })).toHaveValue("1/3");
  });
});

test.describe("steps", () => {
  test("with no panel, a picture that is taken once it has settled has the step in it", async ({ page }) => {
    // A large C makes a long run, which takes a while to trace.
    await openView(page, "street", "bare=1&sample=overlapping&c=1000");
    const [early, late] = await page.locator("wide-margin").evaluate(async (element) => {
      element.configure({ view: "steps", step: "2" });
      await element.settled();
      const early = element.toSvg();
      await new Promise((resolve) => setTimeout(resolve, 1000));
      return [early, element.toSvg()];
    });
    expect(early).toBe(late);
  });

  const scrubber = (page) => page.getByRole("slider", { name: "Step", exact: true });

  test("each step moves two multipliers and raises the dual", async ({ page }) => {
    await openView(page, "steps", "sample=overlapping&step=0");
    expect(await ringedPoints(page)).toEqual([]);
    const { points } = await solution(page);
    let dual = 0;
    for (let step = 1; step <= 6; step++) {
      await press(page, "Next");
      const moves = await page.locator(".formula .equation").first().locator("math").allTextContents();
      const pair = moves.map(numbersIn);
      const changes = pair.map(([point, before, after]) => points[point - 1].t * (after - before));
      expect(Math.abs(changes[0])).toBeGreaterThan(0);
      expect(changes[0] + changes[1]).toBeCloseTo(0, 1.7);
      const [next] = (await results(page))[1];
      expect(next).toBeGreaterThan(dual);
      dual = next;
    }
  });

  for (const settings of ["c=Infinity", "sample=overlapping", "sample=moons"]) {
    test(`the last step is the fit, in any order of rows: ${settings}`, async ({ page }) => {
      await openView(page, "steps", settings);
      const { dual } = await solution(page);
      const boundary = await placesOnLevel(page, 0);
      const firstMoves = new Set();
      for (let order = 0; order < 3; order++) {
        await scrubber(page).fill("1");
        await settled(page);
        firstMoves.add(await page.locator(".formula .equation").first().textContent());
        await scrubber(page).press("End");
        await settled(page);
        expect((await results(page))[1][0] / dual).toBeCloseTo(1, 3);
        expect(await coverage(page, "ink", boundary)).toBeGreaterThan(0.9);
        const [, distance] = (await page.locator(".steps-outcome").textContent()).match(/within (\S+)/);
        expect(distance === "rounding" ? 0 : numbersIn(distance)[0]).toBeLessThan(0.02);
        await press(page, "Shuffle");
        await ready(page);
      }
      expect(firstMoves.size).toBeGreaterThan(1);
    });
  }

  test("plays to the end, and stops when paused or left", async ({ page }) => {
    await page.clock.install();
    await openView(page, "steps", "sample=overlapping");
    const step = () => page.evaluate(() => document.querySelector("wide-margin").settings.step);
    for (const stop of [
      page.getByRole("button", { name: "Pause" }),
      page.getByRole("tab", { name: "Street" }),
    ]) {
      const start = await step();
      await page.getByRole("button", { name: "Play" }).click();
      await stop.click();
      const reached = await step();
      expect(reached).toBeGreaterThan(start);
      await page.clock.runFor(3000);
      expect(await step()).toBe(reached);
    }
    await page.getByRole("tab", { name: "Steps" }).click();
    await page.getByRole("button", { name: "Play" }).click();
    await page.clock.runFor(20_000);
    await expect(page.getByRole("button", { name: "Play" })).toBeVisible();
    await expect(scrubber(page)).toHaveAttribute("max", String(await step()));
  });
});

test("b is shown as the mean of what the free support vectors give", async ({ page }) => {
  await openView(page, "kkt", "sample=moons");
  const { b } = await solution(page);
  const rows = await tableRows(page, "b from each free support vector");
  expect(rows.length).toBeGreaterThan(4);
  expect(rows.at(-1).cells[0]).toBeCloseTo(b, 2.9);
});

test("with three points, the steps climb inside the allowed part to the top of the dual's contours", async ({
  page,
}) => {
  await openView(page, "steps", "c=Infinity");
  await page.getByRole("button", { name: "See the dual of three points" }).click();
  await ready(page);
  const picture = () =>
    page.locator(".side .chart").evaluate((chart) => {
      const centre = (kind) =>
        new DOMPoint(...["cx", "cy"].map((name) => Number(chart.querySelector(kind).getAttribute(name))));
      const [summit, now] = [centre(".dot.hollow"), centre(".dot.accent")];
      const allowed = chart.querySelector(".steps-allowed");
      const highest = [...chart.querySelectorAll(".steps-contour")].at(-1).getBBox();
      return {
        toGo: Math.hypot(summit.x - now.x, summit.y - now.y),
        offTop: Math.hypot(
          summit.x - highest.x - highest.width / 2,
          summit.y - highest.y - highest.height / 2,
        ),
        onFence: allowed.isPointInStroke(summit),
      };
    });
  expect((await picture()).toGo).toBeGreaterThan(50);
  await page.getByRole("slider", { name: "Step" }).press("End");
  expect(await picture()).toEqual({
    toGo: expect.closeTo(0, -0.5),
    offTop: expect.closeTo(0, -0.5),
    onFence: false,
  });

  await page.locator("wide-margin").evaluate((element) => element.configure({ c: "0.2" }));
  await expect.poll(picture).toMatchObject({ toGo: expect.closeTo(0, -0.5), onFence: true });
});
