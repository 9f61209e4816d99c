import { expect, test } from "@playwright/test";
import { press, settled } from "../helpers.ts";
import { expectShown, highlightOf, numbersIn, openView, ready, results, solution } from "./reading.ts";

test.describe("lift", () => {
  for (const sample of ["rings", "xor"]) {
    test(`a plane through the lifted points gives the kernel's f: ${sample}`, async ({ page }) => {
      await openView(page, "lift", `sample=${sample}&kernel=poly&degree=2&c=Infinity`);
      const { points } = await solution(page);
      const scene = page.getByRole("slider", { name: "The lifted points" });
      for (const { x, y, f } of points.slice(1, 5)) {
        await scene.press("ArrowRight");
        await settled(page);
        const lifted = numbersIn(await scene.getAttribute("aria-valuetext")).slice(1);
        for (const [axis, value] of [x * x, Math.SQRT2 * x * y, y * y].entries())
          expectShown(lifted[axis], 0.2 * value);
        expect((await results(page)).slice(1).flat()).toEqual([
          expect.closeTo(f, 2.9),
          expect.closeTo(f, 2.9),
        ]);
      }
      // The picture is painted from back to front, so the plane must come between the classes.
      await scene.blur();
      const painted = await scene
        .locator("svg svg :is(.mark, .lift-plane)")
        .evaluateAll((shapes) => shapes.map((shape) => shape.getAttribute("fill")));
      expect(painted.filter((fill, k) => fill !== painted[k - 1]).map(Boolean)).toEqual([true, false, true]);
    });
  }

  test("dragging turns the picture, and unlifted from above it is the plot again", async ({ page }) => {
    await openView(page, "lift", "sample=rings&kernel=poly&degree=2");
    const dial = (name) => page.getByRole("slider", { name, exact: true });
    const turn = await dial("Turn").inputValue();
    await page
      .locator(".lift-scene")
      .dragTo(page.locator(".lift-scene"), { targetPosition: { x: 300, y: 100 } });
    await expect(dial("Turn")).not.toHaveValue(turn);

    for (const [name, value] of Object.entries({ Lift: "0", Turn: "0", Tilt: "90" }))
      await dial(name).fill(value);
    const { points } = await solution(page);
    const spots = [];
    for (let index = 1; index <= 3; index++) {
      await page.getByRole("slider", { name: "The lifted points" }).press("ArrowRight");
      const halo = page.locator(`.halo[data-point="${index}"]`);
      spots.push([Number(await halo.getAttribute("cx")), -Number(await halo.getAttribute("cy"))]);
    }
    const zooms = [1, 2].flatMap((k) =>
      ["x", "y"].map(
        (name, axis) => (spots[k][axis] - spots[0][axis]) / (points[k + 1][name] - points[1][name]),
      ),
    );
    expect(zooms[0]).toBeGreaterThan(0);
    expect(zooms).toEqual(zooms.map(() => expect.closeTo(zooms[0], 6)));
  });
});

test.describe("gram", () => {
  const POINTS = [
    [1, 2, 1],
    [-1, 0, -1],
    [2, 1, 1],
    [0, -1, -1],
  ];
  const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
  const kernels = {
    linear: dot,
    poly: (a, b) => (0.5 * dot(a, b) + 1) ** 3,
    rbf: (a, b) => Math.exp(-0.5 * ((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)),
    sigmoid: (a, b) => Math.tanh(0.5 * dot(a, b) + 1),
  };

  for (const [name, kernel] of Object.entries(kernels)) {
    test(`holds the ${name} kernel, class by class`, async ({ page }) => {
      await openView(page, "gram", `points=${POINTS.join(";")}&kernel=${name}&gamma=0.5&coef0=1`);
      const order = [1, 3, 0, 2].map((index) => POINTS[index]);
      const exact = order.flatMap((a) => order.map((b) => kernel(a, b)));
      const cells = await page.locator(".gram text.value").allTextContents();
      expect(cells.flatMap(numbersIn)).toEqual(exact.map((value) => Number(value.toPrecision(2)) + 0));

      const largest = Math.max(...exact.map(Math.abs));
      const shades = await page
        .locator(".gram canvas")
        .evaluate((canvas) =>
          [...canvas.getContext("2d").getImageData(0, 0, 4, 4).data].filter((_, k) => k % 4 === 3),
        );
      expect(shades.map((shade) => shade / 255)).toEqual(
        exact.map((value) => expect.closeTo(Math.abs(value) / largest, 2)),
      );

      await page.getByRole("slider", { name: "Row i" }).press("End");
      await page.getByRole("slider", { name: "Column j" }).press("Home");
      await settled(page);
      expectShown((await results(page))[1][0], kernel(POINTS[2], POINTS[1]));
    });
  }

  test("the cell under the pointer lights its row's point, and a click keeps it", async ({ page }) => {
    await openView(page, "gram", `points=${POINTS.join(";")}`);
    const { x, y, width } = await page.locator(".gram canvas").boundingBox();
    await page.mouse.move(x + (7 / 8) * width, y + (5 / 8) * width);
    await expect.poll(() => highlightOf(page)).toBe(0);
    await expect.poll(async () => (await results(page))[1]).toEqual([dot(POINTS[0], POINTS[2])]);

    await page.mouse.down();
    await page.mouse.up();
    await page.mouse.move(x - 100, y, { steps: 8 });
    await expect(page).toHaveURL(/pair=1\+3/);
    expect((await results(page))[1]).toEqual([dot(POINTS[0], POINTS[2])]);
  });
});

test.describe("sweep", () => {
  const path = (page) => page.getByRole("slider", { name: "along the path" });
  const reading = async (page) => {
    await ready(page);
    const [value, width, support, training, heldOut] = numbersIn(
      await path(page).getAttribute("aria-valuetext"),
    );
    return { value, width, support, training, heldOut };
  };

  /** Where the middle chart's line and its dot are, which are drawn from the path and from the plot's own fit. */
  const supportLineMeetsDot = (page) =>
    path(page).evaluate((charts) => {
      const { cx, cy } = charts.querySelector(".sweep-support .dot:last-of-type");
      return charts
        .querySelector(".sweep-support .trace")
        .isPointInStroke({ x: cx.baseVal.value, y: cy.baseVal.value });
    });

  test("walks C, and agrees with the model and with cross-validation", async ({ page }) => {
    const { crossValidate, SVC } = await import("../../../dist/index.js");
    await openView(page, "sweep", "sample=overlapping&c=0.7");
    await expect(page.locator(".side")).toContainText("No hard margin");
    for (const key of ["Shift", "Home", "PageUp", "End"]) {
      await path(page).press(key);
      const shown = await reading(page);
      const { points, width } = await solution(page);
      expectShown(shown.width, width);
      expect(shown.support).toBe(points.filter(({ a }) => a > 0).length);
      expect(shown.training).toBe(
        Math.round((100 * points.filter(({ t, f }) => t * f < 0).length) / points.length),
      );
      const [X, y] = [points.map(({ x, y }) => [x, y]), points.map(({ label }) => label)];
      const { score } = await crossValidate(SVC, X, y, { kernel: "linear", C: shown.value, workers: 0 });
      expect(shown.heldOut).toBe(Math.round(100 * (1 - score)));
      if (key !== "Shift") expect(await supportLineMeetsDot(page)).toBe(true);
    }
    expect((await reading(page)).value).toBe(1000);
  });

  test("between two stops, the view is busy until the held-out error is known", async ({ page }) => {
    await openView(page, "sweep", "sample=overlapping&c=1");
    const readings = await page.locator("wide-margin").evaluate(async (element) => {
      const { shadowRoot } = element;
      const atRest = [];
      new MutationObserver(() => {
        if (!shadowRoot.querySelector('[aria-busy="true"]'))
          atRest.push(shadowRoot.querySelector('[aria-label$="along the path"]').ariaValueText);
      }).observe(shadowRoot, { attributes: true, subtree: true });
      element.configure({ c: "0.7" });
      await element.settled();
      return atRest;
    });
    expect(readings.at(-1)).toMatch(/^C = 0\.7/);
    for (const text of readings) expect(text).toMatch(/held-out error \d+%/);
  });

  test("at the smallest C every point is a support vector only if the classes are even", async ({ page }) => {
    await openView(page, "sweep", "c=0.001");
    expect((await reading(page)).support).toBe(24);
    await expect(page.locator(".side")).toContainText("every point becomes");
    await path(page).press("End");
    await expect(path(page)).toHaveAttribute("aria-valuetext", /^C = ∞/);

    await openView(page, "sweep", "sample=unbalanced&c=0.001");
    expect((await reading(page)).support).toBeLessThan(32);
    await expect(page.locator(".side")).not.toContainText("every point becomes");
  });

  test("a click on the charts sets γ, and a large one overfits", async ({ page }) => {
    await openView(page, "sweep", "sample=overlapping&kernel=rbf&gamma=0.1");
    await press(page, "Vary γ");
    const before = await reading(page);
    const { width } = await path(page).boundingBox();
    await path(page).click({ position: { x: width - 2, y: 100 } });
    const after = await reading(page);
    expect([before.value, after.value, after.training]).toEqual([0.1, 100, 0]);
    expect(after.heldOut).toBeGreaterThan(before.heldOut);
  });
});

test("the sweep says where the picked point is a support vector", async ({ page }) => {
  await openView(page, "sweep");
  await page.getByRole("application").press("n");
  await expect(page.locator(".side")).toContainText(/Point \d+ is a support vector at the marks/);
});
