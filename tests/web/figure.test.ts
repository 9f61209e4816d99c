import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { newLabel } from "../../web/src/figure/classes.ts";
import { addPoint, deletePoint, movePoint, relabelPoint } from "../../web/src/figure/edits.ts";
import { extentOf } from "../../web/src/figure/extent.ts";
import { Figure } from "../../web/src/figure/figure.ts";
import { zoomBy } from "../../web/src/figure/zoom.ts";
import { fromFragment, toFragment } from "../../web/src/settings/link.ts";

const fitted = (figure) => vi.waitUntil(() => !figure.busy, { interval: 1, timeout: 30_000 });

async function opened(fragment) {
  const figure = new Figure();
  figure.load(fromFragment(fragment));
  figure.start({ changed() {}, announced() {} });
  await fitted(figure);
  return figure;
}

const whole = fc.integer({ min: -5, max: 5 });
const place = fc.record({ x: whole, y: whole });
const onPoint = (act) =>
  fc.tuple(fc.nat(), place).map(
    ([pick, to]) =>
      (figure) =>
        figure.points.length > 0 && act(figure, pick % figure.points.length, to),
  );
const edit = fc.oneof(
  onPoint(async (figure, index, to) => {
    for (const x of [to.x + 0.5, to.x]) {
      movePoint(figure, index, { ...to, x }, "drag");
      await fitted(figure);
    }
    figure.settle();
  }),
  onPoint((figure, index) => relabelPoint(figure, index)),
  onPoint(deletePoint),
  onPoint((figure, index, to) => addPoint(figure, to, figure.classes[index % figure.classes.length])),
  fc
    .constantFrom({ c: 0.1 }, { c: 30 }, { gamma: 2 }, { gamma: 0.3 }, { nu: 0.3 })
    .map((changes) => async (figure) => {
      figure.set(changes, "slider");
      await fitted(figure);
      figure.settle();
    }),
  fc.constantFrom(
    (figure) => figure.undo(),
    (figure) => figure.redo(),
    (figure) => figure.reset(),
    (figure) => zoomBy(figure, 1.5),
    (figure) => figure.classes.length < 4 && figure.offerClass(newLabel(figure.classes)),
  ),
);
const start = fc.constantFrom(
  "sample=moons&count=30",
  "sample=overlapping&estimator=nu-svc",
  "sample=wave&count=12",
  "sample=cluster&count=20",
  "points=0,0,-1;0,2,-1;2,0,1;2,2,1&c=Infinity",
  "points=0,0,no;1,1,yes;2,0,maybe",
);

const appearance = ({ fit, failure, points, classes, settings }) => ({
  model: JSON.stringify(fit?.model),
  rows: fit?.rows,
  failure: failure?.error.message,
  points,
  classes,
  extent: extentOf(settings),
});

test.each(["linear", "poly", "rbf", "sigmoid"])(
  "a figure at rest is a function of its link: %s",
  { timeout: 120_000 },
  async (kernel) => {
    const property = fc.asyncProperty(
      start,
      fc.array(edit, { minLength: 1, maxLength: 6 }),
      async (settings, edits) => {
        const figure = await opened(`${settings}&kernel=${kernel}`);
        for (const act of edits) {
          await act(figure);
          await fitted(figure);
        }
        expect(appearance(await opened(toFragment(figure.settings)))).toEqual(appearance(figure));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  },
);

test("what the page sets is where the reader starts", async () => {
  const figure = await opened("");
  deletePoint(figure, 0);
  figure.provide(fromFragment("points=0,0,-1;1,1,1").given);
  expect(figure.can).toEqual({ undo: false, redo: false, reset: false });
  deletePoint(figure, 0);
  figure.provide({ xRange: [-9, 9] });
  figure.reset();
  expect([figure.points.length, figure.settings.xRange]).toEqual([2, [-9, 9]]);
  figure.stop();
});

test("undo keeps a later zoom, and takes back one that its edit caused", async () => {
  const figure = await opened("");
  const usual = extentOf(figure.settings);
  movePoint(figure, 0, { x: 400, y: 0 });
  expect(extentOf(figure.settings)).not.toEqual(usual);
  figure.undo();
  expect(extentOf(figure.settings)).toEqual(usual);
  for (const index of [0, 1]) deletePoint(figure, index);
  zoomBy(figure, 1.5);
  const zoomed = extentOf(figure.settings);
  for (const act of ["undo", "undo", "redo", "reset", "undo"]) {
    figure[act]();
    expect(extentOf(figure.settings), act).toEqual(act === "reset" ? usual : zoomed);
  }
  figure.stop();
});

test.each([
  ["sample=cluster&kernel=poly", true],
  ...[200, 250, 300, 350, 400].map((count) => [
    `sample=unbalanced&kernel=poly&degree=2&count=${count}`,
    true,
  ]),
  ["kernel=rbf&points=0,0,-1;0,0,1;1,1,1", true],
  // f is the same at both points, and higher between them.
  ["kernel=rbf&estimator=one-class&points=0,0;1,1", false],
  ["sample=rings&kernel=poly&gamma=0.01&c=0.001", false],
  ["sample=unbalanced&kernel=rbf&gamma=0.01&c=0.001", false],
])("whether w = 0 under a kernel: %s", async (settings, flat) => {
  expect((await opened(settings)).fit.summary.flat).toBe(flat);
});
