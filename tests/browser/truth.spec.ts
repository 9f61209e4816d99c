// What is written agrees with what is drawn, also off the usual paths.
import { expect, test } from "@playwright/test";
import { formatCost } from "../../web/src/text/format.ts";
import { hasColor } from "./drawing.ts";
import { open, pixelOf, press } from "./helpers.ts";
import { openView, scoreAt, solution, tableRows, total } from "./views/reading.ts";

const QUADRATIC = "sample=unbalanced&kernel=poly&degree=2";

for (const [view, settings] of [
  ["street", "sample=cluster&kernel=poly"],
  ["street", `${QUADRATIC}&count=400`],
  ["probe", QUADRATIC],
  ["lift", QUADRATIC],
]) {
  test(`${view} says that w = 0, and describes no boundary: ${settings}`, async ({ page }) => {
    await openView(page, view, settings);
    await expect(page.locator(".caption")).toContainText(
      /w=0, because no plane in this kernel’s feature space/,
    );
    await expect(page.locator(".side")).not.toContainText(/boundary|width/, { useInnerText: true });
  });
}

test("a w that is only small is not called 0, and its shares keep their digits", async ({ page }) => {
  await openView(page, "probe", "sample=moons&c=0.001&probe=2+2");
  const shares = (await tableRows(page, "Shares of f(u)")).map(({ cells }) => cells.at(-1));
  const f = await scoreAt(page, { x: 2, y: 2 });
  expect(shares).not.toContain(0);
  expect(shares.pop() / f).toBeCloseTo(1, 1);
  expect(total(shares) / f).toBeCloseTo(1, 1);
  await press(page, "Table of points");
  await expect(page.locator(".twin")).not.toContainText(/\b0\.00\b/, { useInnerText: true });
});

test("under ν, the street speaks of ν and not of C", async ({ page }) => {
  await open(page, "sample=overlapping&estimator=nu-svc");
  await expect(page.locator(".caption")).toContainText("ν");
  await expect(page.locator(".side")).not.toContainText("C");
});

test("one's own points have no count or seed to change", async ({ page }) => {
  await open(page, "points=0,0,-1;0,2,-1;2,0,1;2,2,1");
  await press(page, "More");
  await expect(page.getByLabel("Task")).toBeVisible();
  await expect(page.getByRole("slider", { name: /^(Points|Seed)/ })).toHaveCount(0);
});

test("no line begins with the punctuation that follows a formula, at any width", async ({ page }) => {
  await openView(page, "kkt", "points=1,1,-1;3,3,1&c=Infinity&multipliers=0.1+0.1");
  const stranded = await page.getByText("is infeasible").evaluate((note) => {
    const formula = [...note.querySelectorAll("math")].at(-1);
    const stop = [...note.childNodes].find(({ nodeName, data }) => nodeName === "#text" && data[0] === ".");
    const range = new Range();
    range.setStart(stop, 0);
    range.setEnd(stop, 1);
    return Array.from({ length: 300 }, (_, k) => 100 + k).filter((width) => {
      note.style.width = `${width}px`;
      return range.getBoundingClientRect().left < formula.getBoundingClientRect().left;
    });
  });
  expect(stranded).toEqual([]);
});

test("a label is drawn over the points and rings, and never under them", async ({ page }) => {
  await open(page, "c=Infinity");
  const calls = await page.evaluate(() => {
    const calls = [];
    const { prototype } = CanvasRenderingContext2D;
    for (const name of ["drawImage", "strokeText"]) {
      const draw = prototype[name];
      prototype[name] = function (...given) {
        calls.push(name);
        return draw.apply(this, given);
      };
    }
    document.querySelector("wide-margin").toCanvas();
    return calls;
  });
  expect(calls.indexOf("strokeText")).toBeGreaterThan(calls.lastIndexOf("drawImage"));
});

test("no text on a small plot covers other text", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  const NAMED = "c=Infinity&points=1,1,-1,Alpha;0.9,1.1,-1,Beta;2,2,1,Gamma;2.1,1.9,1,Delta;0,3,-1,Epsilon";
  for (const [view, settings] of [
    ["street", NAMED],
    ["forces", NAMED],
    ["steps", NAMED],
    ["probe", "probe=0.6+0.2"],
    ["street", "zoom=1000.001+1000.002+0+0.001"],
  ]) {
    await openView(page, view, settings);
    const boxes = await page.evaluate(() => {
      const boxes = [];
      const { fillText } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
        const ink = this.measureText(text);
        const [left, right] = [x - ink.actualBoundingBoxLeft, x + ink.actualBoundingBoxRight];
        boxes.push({
          text,
          left,
          right,
          top: y - ink.actualBoundingBoxAscent,
          bottom: y + ink.actualBoundingBoxDescent,
        });
        fillText.call(this, text, x, y);
      };
      const element = document.querySelector("wide-margin");
      element.requestUpdate();
      return element.updateComplete.then(() => boxes);
    });
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    expect(boxes.length).toBeGreaterThan(4);
    expect(
      boxes.flatMap((a, k) =>
        boxes
          .slice(0, k)
          .filter((b) => meet(a, b))
          .map((b) => [a.text, b.text]),
      ),
      view,
    ).toEqual([]);
  }
});

for (const [settings, views] of [
  ["sample=moons&count=120&gamma=10&c=1000", ["street", "kkt", "sweep", "steps"]],
  ["sample=overlapping&count=120&c=1000", ["street", "kkt", "sweep", "challenge"]],
]) {
  test(`every view gives one objective: ${settings}`, async ({ page }) => {
    await openView(page, "kkt", settings);
    const objective = formatCost((await solution(page)).dual);
    const places = {
      street: [".street-objective .street-title span", objective],
      kkt: [".formula", `primal=${objective},dual=${objective}`],
      sweep: [".formula", `=${objective}`],
      steps: [".side", `of ${objective}`],
      challenge: [".side .chart", objective],
    };
    for (const view of views) {
      await page.locator(`#tab-${view}`).click();
      await expect(page.locator(places[view][0]), view).toContainText(places[view][1]);
    }
  });
}

test("where w = 0, the sweep gives no width either", async ({ page }) => {
  await openView(page, "sweep", QUADRATIC);
  await expect(page.locator(".side .chart")).toContainText("none, as w = 0");
  await expect(page.locator(".side")).not.toContainText(/\de\d/);
});

test("the exercise says that a finite C adds a point, and tells point C from C", async ({ page }) => {
  await open(page, "sample=exercise");
  await page.getByRole("slider", { name: /^C/ }).press("ArrowLeft");
  await expect(page.getByText("A finite C has added a sixth point")).toBeVisible();
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  await press(page, "Table of points");
  await expect(page.locator(".twin tbody th")).toHaveText(["A", "B", "Point C", "D", "E", "F"]);
});

test("the probe and the challenge's line start among points that were typed far away", async ({ page }) => {
  await open(page, "c=Infinity&points=0,0,-1;1,1,1");
  for (const place of [
    ["165", "62"],
    ["180", "80"],
  ]) {
    await page.getByRole("application").press("n");
    for (const [axis, name] of ["x₁", "x₂"].entries()) {
      await page.getByLabel(name).fill(place[axis]);
      await page.keyboard.press("Enter");
    }
  }
  await page.keyboard.press("Escape");
  await press(page, "Fit to points");
  for (const view of ["probe", "challenge"]) {
    await page.locator(`#tab-${view}`).click();
    await expect(page.locator(".handle").first()).toBeVisible();
    const plot = await page.locator(".plot").boundingBox();
    for (const handle of await page.locator(".handle").all()) {
      // One that is off the plot is shown on its rim.
      const { x, y, width, height } = await handle.boundingBox();
      expect(Math.min(x - plot.x, plot.x + plot.width - x - width)).toBeGreaterThan(0);
      expect(Math.min(y - plot.y, plot.y + plot.height - y - height)).toBeGreaterThan(0);
    }
  }
});

test("a drag trains in the worker, and its point follows while no model arrives", async ({ page }) => {
  await page.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    globalThis.held = [];
    Worker.prototype.postMessage = function (...given) {
      const send = () => postMessage.apply(this, given);
      if (globalThis.holding && given[0].type === "run") held.push(send);
      else send();
    };
  });
  await open(page, "sample=moons&count=500");
  const { points, b } = await solution(page);
  const [from, to] = [points.find(({ a }) => a > 0), { x: -3.6, y: -2.2 }];
  const [start, end] = [await pixelOf(page, from), await pixelOf(page, to)];
  await page.evaluate(() => Object.assign(globalThis, { holding: true }));
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 3 });
  await expect.poll(() => hasColor(page, `class-${from.t > 0 ? 1 : 0}`, [to], 2)).toEqual([true]);
  expect(await page.evaluate(() => held.length)).toBeGreaterThan(0);
  expect((await solution(page)).b).toBe(b);
  await page.evaluate(() => Object.assign(globalThis, { holding: false }));
  await page.mouse.up();
  await expect.poll(async () => (await solution(page)).b).not.toBe(b);
});
