import { expect, test } from "@playwright/test";
import { coverage, hasColor, placesOnLevel, ringedPoints } from "./drawing.ts";
import { clickAt, open, pointsOf, press, pull, reopen, settled } from "./helpers.ts";

const ofModel = (page, read) => page.evaluate(`(${read})(document.querySelector("wide-margin").model)`);
const supportOf = (page) => ofModel(page, (model) => [...model.support]);

async function expectStreetDrawn(page) {
  expect(await coverage(page, "ink", await placesOnLevel(page, 0))).toBeGreaterThan(0.95);
  // The margins are dashed.
  expect(await coverage(page, "class-0", await placesOnLevel(page, -1), 2.5)).toBeGreaterThan(0.8);
  expect(await coverage(page, "class-1", await placesOnLevel(page, 1), 2.5)).toBeGreaterThan(0.8);
  expect(await coverage(page, "ink", await placesOnLevel(page, 0.6))).toBeLessThan(0.15);
}

test("the page trains in a worker and draws the street of its model", async ({ page }) => {
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  await open(page);
  expect(page.workers().length).toBeGreaterThan(0);
  await expectStreetDrawn(page);
  expect(await ringedPoints(page)).toEqual(await supportOf(page));
  expect(complaints).toEqual([]);
});

test("the boundary, margins and rings follow a point while it is dragged", async ({ page }) => {
  await open(page, "c=Infinity&x-range=-4+4&y-range=-3+3&points=-2,0,-1;-3,2,-1;2,0,1;3,-2,1");
  const before = await placesOnLevel(page, 0);
  expect(await ringedPoints(page)).toEqual([0, 2]);
  await expect(page.locator(".formula")).toContainText(/=\s*4\s*$/);

  await pull(page, { x: 3, y: -2 }, { x: 0, y: -1 });
  const [, , , { x, y }] = await pointsOf(page);
  expect(Math.hypot(x, y + 1)).toBeLessThan(0.03);
  expect(await ofModel(page, (model) => model.width)).toBeCloseTo(Math.hypot(x + 2, y), 6);
  await expectStreetDrawn(page);
  expect(await coverage(page, "ink", before)).toBeLessThan(0.15);
  expect(await ringedPoints(page)).toEqual([0, 3]);
  await expect(page.locator(".formula")).toContainText(/=\s*2\.2\d\s*$/);
});

test("a curved street is drawn where the model has it", async ({ page }) => {
  await open(page, "sample=moons&c=Infinity");
  await expectStreetDrawn(page);
  expect(await ringedPoints(page)).toEqual(await supportOf(page));
});

test("a curved street follows a drag, and at rest is the very picture that its link gives", async ({
  page,
}) => {
  await open(page, "sample=moons");
  const point = (await pointsOf(page))[(await supportOf(page))[0]];
  await pull(page, point, { x: point.x + 0.3, y: point.y + 0.3 });
  await expectStreetDrawn(page);
  await page.mouse.up();
  await page.mouse.move(0, 0);
  await settled(page);
  const picture = () => page.locator("wide-margin").evaluate((element) => element.toSvg());
  const dragged = await picture();
  await reopen(page);
  expect((await picture()) === dragged).toBe(true);
});

test("a point on the margin with a = 0 has no ring", async ({ page }) => {
  await open(page, "c=Infinity&x-range=-4+4&y-range=-3+3&points=-1,0,-1;1,0,1;1,2,1");
  expect(await ringedPoints(page)).toEqual([0, 1]);
  await press(page, "Table of points");
  await expect(page.getByRole("row", { name: "Point 3" })).toHaveText(/on the margin\s*$/);
});

test("the two terms of the objective add up to the solver's", async ({ page }) => {
  await open(page, "sample=overlapping");
  const objective = await ofModel(page, (model) => model.summary.primalObjective);
  await expect(page.locator(".street-objective .street-title span")).toHaveText(
    String(+objective.toPrecision(4)),
  );
});

test("keeping only the support vectors leaves f as it was", async ({ page }) => {
  await open(page, "sample=overlapping");
  const f = () => ofModel(page, (model) => [...model.coef, model.intercept]);
  const [before, support, points] = [await f(), await supportOf(page), await pointsOf(page)];
  await press(page, "More");
  await press(page, "Keep only the support vectors");
  expect(await pointsOf(page)).toEqual(support.map((index) => points[index]));
  expect(await f()).toEqual(before.map((value) => expect.closeTo(value, 7)));
});

test("with no free support vector the others help to place b, so they are not offered for removal", async ({
  page,
}) => {
  await open(page, "c=0.1&points=-1,0,-1;1,0,1;6,0,1&controls=support-only");
  // b may be anywhere from −0.2 to 0.8 and, without the third point, from −0.8.
  expect(await ofModel(page, (model) => model.intercept)).toBeCloseTo(0.3);
  await expect(page.getByRole("button", { name: "Keep only the support vectors" })).toBeDisabled();
});

test("a picked point says why it has its multiplier", async ({ page }) => {
  for (const [c, x, reason] of [
    [1, 6, "adds nothing to f"],
    [1, 1, "just hard enough"],
    [0.1, 1, "as hard as C allows"],
  ]) {
    await open(page, `c=${c}&points=-1,0,-1;1,0,1;6,0,1`);
    await clickAt(page, { x, y: 0 });
    await expect(page.locator(".inspector")).toContainText(reason);
  }
});

test("the few support vectors among thousands of points have rings that can be seen", async ({ page }) => {
  await open(page, "sample=moons&count=5000");
  const sides = await page.evaluate(() => {
    const { figure, points } = document.querySelector("wide-margin");
    const reach = 6 / figure.frame.xScale;
    return points
      .filter((_, index) => figure.fit.rows[index].alpha > 0 && figure.fit.rows[index].role === "on-margin")
      .flatMap(({ x, y }) => [-reach, reach].map((across) => ({ x: x + across, y })));
  });
  expect(await coverage(page, "ink", sides)).toBeGreaterThan(0.7);
});

test("an outlier makes the hard margin jump", async ({ page }) => {
  await open(page, "c=Infinity");
  const before = await ofModel(page, (model) => model.width);
  await press(page, "More");
  await press(page, "Add an outlier");
  expect(await ofModel(page, (model) => model.width)).toBeLessThan(before / 3);
});

test("a hard margin with no solution says so, marks where the hulls meet and offers a way on", async ({
  page,
}) => {
  await open(page, "c=Infinity&x-range=-4+4&y-range=-3+3&points=-2,0,-1;2,0,-1;1,-2,1;1,2,1");
  await expect(page.locator(".obstacle")).toContainText("no solution");
  expect(await ofModel(page, (model) => model)).toBeUndefined();
  expect(
    await hasColor(page, "danger", [
      { x: 1, y: 0 },
      { x: -1, y: 0 },
    ]),
  ).toEqual([true, false]);
  await press(page, "Try the RBF kernel");
  expect(await ofModel(page, (model) => model.params.kernel)).toBe("rbf");
  expect(await pointsOf(page)).toHaveLength(4);
});

for (const [settings, reason, offer] of [
  ["kernel=rbf&c=Infinity&points=0,0,-1;0,0,1;1,1,1", "same place", "Use a soft margin"],
  ["points=0,0,1;1,1,1", "needs two sides", "Fit one class instead"],
  ["sample=unbalanced&estimator=nu-svc&nu=0.9", "at most 0.25", "Lower ν to 0.24"],
  ["sample=overlapping&kernel=poly&gamma=1e200", "sixteen digits", "Try again with the usual parameters"],
  ["kernel=poly&degree=10&x-range=-1e40+1e40", "too large", "Try again with the usual parameters"],
  ["sample=wave&c=Infinity", "finite C", "Set C to 10"],
]) {
  test(`explains "${reason}", and its offer gives a model`, async ({ page }) => {
    await open(page, settings);
    await expect(page.locator(".obstacle")).toContainText(reason);
    await press(page, offer);
    await expect(page.locator(".street-title").first()).toContainText("support vector");
  });
}

test("a ν too small for the overlap is raised in one step to one that works", async ({ page }) => {
  await open(page, "sample=overlapping&estimator=nu-svc&nu=0.02");
  await expect(page.locator(".obstacle")).toContainText("shrinks to nothing");
  await press(page, /^Raise ν/);
  await expect(page.locator(".street-legend").first()).toBeVisible();
});

test("under RBF, a hard margin too thin to compute is not called impossible", async ({ page }) => {
  await open(page, "sample=spiral&c=Infinity&gamma=0.00001");
  await expect(page.locator(".obstacle")).toContainText("exists for any distinct points");
});

test("a street with no width is given none", async ({ page }) => {
  for (const [settings, reason] of [
    ["sample=moons&kernel=sigmoid", "not a true dot product"],
    ["points=1,1,1;-1,-1,1;1,-1,-1;-1,1,-1", "better than a guess"],
    ["sample=cluster&kernel=linear", "from the origin"],
  ]) {
    await open(page, settings);
    await expect(page.locator(".caption")).toContainText(reason);
    await expect(page.locator(".formula")).not.toContainText(/width|e−1\d/);
  }
});

test("a point dragged through a crowd is drawn where it is, and not where it was", async ({ page }) => {
  await open(page, "count=400&x-range=-6+6&y-range=-4.5+4.5");
  const [first, second] = [
    { x: -5, y: -3.5 },
    { x: -5, y: 3 },
  ];
  await clickAt(page, first);
  const drawn = () => hasColor(page, "class-1", [first, second], 0.5);
  expect(await drawn()).toEqual([true, false]);
  await pull(page, first, second);
  expect(await drawn()).toEqual([false, true]);
  await page.mouse.up();
  await press(page, "Undo");
  expect(await drawn()).toEqual([true, false]);

  // The picture that was mended along the way is the one that a fresh start draws.
  await pull(page, first, { x: 2, y: 1 });
  await page.mouse.move(0, 0, { steps: 12 });
  await page.mouse.up();
  await settled(page);
  const [mended, fresh] = await page.locator("wide-margin").evaluate(async (element) => {
    const picture = () => element.shadowRoot.querySelector("canvas").toDataURL();
    const before = picture();
    // Other colours make the next picture start from nothing.
    for (const theme of ["dark", "light"]) {
      element.configure({ theme });
      await new Promise(requestAnimationFrame);
    }
    return [before, picture()];
  });
  expect(mended === fresh).toBe(true);
});

test("three classes each get their colour, with boundaries where pairs meet", async ({ page }) => {
  await open(page, "sample=three-classes");
  const points = await pointsOf(page);
  for (const label of [0, 1, 2]) {
    const own = points.filter((point) => point.label === label);
    expect(await coverage(page, `class-${label}`, own)).toBeGreaterThan(0.9);
  }
  const between = (await placesOnLevel(page, 0, [0, 1])).filter(({ y }) => y < -1);
  expect(await coverage(page, "ink", between)).toBeGreaterThan(0.95);
});

test("a third class can be added by hand", async ({ page }) => {
  await open(page);
  await press(page, "More");
  await press(page, "Add a class");
  await clickAt(page, { x: -3.5, y: 2.5 });
  expect(await ofModel(page, (model) => model.classes)).toEqual([-1, 1, 2]);
});

for (const estimator of ["svr", "nu-svr"]) {
  test(`${estimator} draws its curve inside a tube of ±ε`, async ({ page }) => {
    await open(page, `sample=wave&estimator=${estimator}`);
    const curve = await ofModel(page, (model) =>
      Array.from({ length: 70 }, (_, i) => i / 10 - 3.5).map((x) => ({ x, y: model.predict([[x]])[0] })),
    );
    const epsilon = await ofModel(page, (model) => model.params.epsilon);
    expect(await coverage(page, "ink", curve)).toBeGreaterThan(0.8);
    for (const offset of [-epsilon, epsilon]) {
      const edge = curve.map(({ x, y }) => ({ x, y: y + offset }));
      expect(await coverage(page, "class-1", edge, 2.5)).toBeGreaterThan(0.75);
    }
  });
}

test("choosing one class brings data for it, and draws its boundary", async ({ page }) => {
  await open(page);
  await press(page, "More");
  await page.getByLabel("Task").selectOption("one-class");
  await settled(page);
  expect(await ofModel(page, (model) => model.kind)).toBe("OneClassSVM");
  expect(await coverage(page, "ink", await placesOnLevel(page, 0))).toBeGreaterThan(0.95);
});

test("every data set fits under every kernel", async ({ page }) => {
  await open(page);
  const samples = await page
    .getByLabel("Data")
    .locator("option")
    .evaluateAll((all) => all.map((o) => o.value));
  expect(samples).toHaveLength(14);
  for (const sample of samples) {
    for (const kernel of ["linear", "poly", "rbf", "sigmoid"]) {
      await page.evaluate((to) => document.querySelector("wide-margin").configure(to), { sample, kernel });
      await settled(page);
      expect(await ofModel(page, (model) => model?.params.kernel), sample).toBe(kernel);
      expect(await page.locator(".side").textContent(), `${sample} ${kernel}`).not.toMatch(/NaN|undefined|–/);
    }
  }
});
