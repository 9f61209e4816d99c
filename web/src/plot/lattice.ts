// A function of the plane, sampled over the plot and traced into contours.

import { ringsOf } from "../drawing/contours.ts";
import { polyline } from "../drawing/paths.ts";
import { NOISE } from "../fit/noise.ts";
import type { Frame } from "../geometry/frame.ts";
import type { Pixel } from "../geometry/plane.ts";

export type Evaluate = (grid: { readonly data: Float64Array; readonly columns: 2 }) => Float64Array;

/** Where a score reaches some level, in pixels. It closes outside the plot. */
export interface Level {
  readonly rings: readonly (readonly Pixel[])[];
  readonly path: string;
}

/** Places `cell` pixels apart, from a little outside the plot on every side. */
export class Lattice {
  readonly #across: number;
  readonly #down: number;

  constructor(
    readonly frame: Frame,
    readonly cell: number,
  ) {
    this.#across = Math.ceil(frame.width / cell) + 3;
    this.#down = Math.ceil(frame.height / cell) + 3;
  }

  sample(evaluate: Evaluate): Float64Array {
    return evaluate({ data: this.frame.grid(this.#across, this.#down, this.cell, -1), columns: 2 });
  }

  trace(scores: Float64Array, threshold: number): Level {
    const { cell } = this;
    // Where f is level, rounding must not draw contours of its own.
    const rings = ringsOf(scores, this.#across, threshold + NOISE)
      .map((ring) => ring.filter((place, k) => !this.#isAlongRim(ring[k - 1], place, ring[k + 1])))
      .map((ring) => ring.map((place): Pixel => [(place[0] - 1) * cell, (place[1] - 1) * cell]));
    return { rings, path: rings.map(polyline).join("") };
  }

  /** d3 closes a ring along the lattice's rim, with a corner at every cell. They are most of a ring, and all unseen. */
  #isAlongRim(before: Pixel | undefined, place: Pixel, after: Pixel | undefined): boolean {
    const runs = (axis: number, size: number) =>
      (place[axis] + 0.5) % size === 0 && before?.[axis] === place[axis] && after?.[axis] === place[axis];
    return runs(0, this.#across) || runs(1, this.#down);
  }
}
