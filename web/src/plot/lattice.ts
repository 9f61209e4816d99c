// A function of the plane, sampled over the plot and traced into contours.
import { contours } from "d3-contour";
import { polyline } from "../drawing/paths.ts";
import { NOISE } from "../fit/readings.ts";
import type { Frame } from "../geometry/frame.ts";
import type { Pixel } from "../geometry/plane.ts";

export type Evaluate = (grid: { readonly data: Float64Array; readonly columns: 2 }) => Float64Array;

/** Where a score reaches some level, in pixels. It closes outside the plot. */
export interface Level {
  readonly rings: readonly (readonly Pixel[])[];
  readonly path: string;
}

/**
 * From rows of `length` values to columns of `finer`, at half the spacing, which start at each row's second value.
 * The new values lie on the cubic through their four neighbours. Done twice, it gives rows again.
 */
function subdivide(values: Float64Array, length: number, finer: number): Float64Array {
  const rows = values.length / length;
  const result = new Float64Array(rows * finer);
  for (let row = 0; row < rows; row++) {
    for (let place = 0; place < finer; place++) {
      const k = row * length + 1 + (place >> 1);
      result[place * rows + row] =
        place % 2 ? (9 * (values[k] + values[k + 1]) - values[k - 1] - values[k + 2]) / 16 : values[k];
    }
  }
  return result;
}

/** Places `cell` pixels apart, from a little outside the plot on every side. */
export class Lattice {
  readonly #across: number;
  readonly #down: number;

  /** A `gentle` function changes so little in two cells that it is evaluated at a quarter of the places. */
  constructor(
    readonly frame: Frame,
    readonly cell: number,
    readonly gentle = false,
  ) {
    this.#across = Math.ceil(frame.width / cell) + 3;
    this.#down = Math.ceil(frame.height / cell) + 3;
  }

  sample(evaluate: Evaluate): Float64Array {
    const { cell } = this;
    if (!this.gentle) return evaluate(this.#grid(-cell, cell, this.#across, this.#down));
    const [across, down] = [this.#across, this.#down].map((count) => (count >> 1) + 3);
    const coarse = evaluate(this.#grid(-3 * cell, 2 * cell, across, down));
    return subdivide(subdivide(coarse, across, this.#across), down, this.#down);
  }

  trace(scores: Float64Array, threshold: number): Level {
    const { cell } = this;
    const rings = contours()
      .size([this.#across, this.#down])
      // Where f is level, rounding must not draw contours of its own.
      .contour(scores as unknown as number[], threshold + NOISE)
      .coordinates.flat()
      .map((ring) => ring.filter((place, k) => !this.#isAlongRim(ring[k - 1], place, ring[k + 1])))
      // d3 puts the value of place i at i + ½.
      .map((ring) => ring.map((place): Pixel => [(place[0] - 1.5) * cell, (place[1] - 1.5) * cell]));
    return { rings, path: rings.map(polyline).join("") };
  }

  /** d3 closes a ring along the lattice's rim, with a corner at every cell. They are most of a ring, and all unseen. */
  #isAlongRim(before: number[] | undefined, place: number[], after: number[] | undefined): boolean {
    const runs = (axis: number, size: number) =>
      place[axis] % size === 0 && before?.[axis] === place[axis] && after?.[axis] === place[axis];
    return runs(0, this.#across) || runs(1, this.#down);
  }

  /** It starts `first` pixels from the plot's top left corner, both across and down. */
  #grid(first: number, spacing: number, across: number, down: number) {
    const data = new Float64Array(2 * across * down);
    for (let k = 0; k < across * down; k++) {
      const { x, y } = this.frame.toData(
        first + (k % across) * spacing,
        first + Math.floor(k / across) * spacing,
      );
      data[2 * k] = x;
      data[2 * k + 1] = y;
    }
    return { data, columns: 2 } as const;
  }
}
