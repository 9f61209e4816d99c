import { expect, test } from "vitest";
import { polyline } from "../../web/src/drawing/paths.ts";
import { Frame } from "../../web/src/geometry/frame.ts";
import { type Evaluate, Lattice } from "../../web/src/plot/lattice.ts";

const frame = new Frame(640, 480, { x: [-4, 4], y: [-3, 3] }, true);

const everywhere =
  (f: (x: number, y: number) => number): Evaluate =>
  ({ data }) =>
    Float64Array.from({ length: data.length / 2 }, (_, k) => f(data[2 * k], data[2 * k + 1]));

test("a contour follows its level across the plot, and closes outside it with a few corners", () => {
  const lattice = new Lattice(frame, 8);
  const scores = lattice.sample(everywhere((x) => x));
  const { rings } = lattice.trace(scores, 1.05);
  expect(rings).toHaveLength(1);
  const inside = rings[0].filter(([left, top]) => left >= 0 && left <= 640 && top >= 0 && top <= 480);
  expect(inside.map(([left]) => left)).toEqual(Array(61).fill(expect.closeTo(404, 6)));
  expect(rings[0].length - inside.length).toBeLessThan(12);
});

test("a polyline keeps two decimals, and breaks at a gap", () => {
  expect(polyline([[0, 1 / 3], [2, 3], undefined, [4, 5], [Number.NaN, 0], [6, 7], [8, 9]])).toBe(
    "M0,0.33L2,3M4,5M6,7L8,9",
  );
});
