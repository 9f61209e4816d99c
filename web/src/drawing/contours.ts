import { contours } from "d3-contour";

/**
 * Rings round the places where values, in rows of `columns`, reach a threshold. The value in column i of row j stands
 * at (i, j), and a ring closes half a step outside them all.
 */
export const ringsOf = (values: ArrayLike<number>, columns: number, threshold: number) =>
  contours()
    .size([columns, values.length / columns])
    .contour(values as number[], threshold)
    .coordinates.flat()
    .map((ring) => ring.map(([i, j]) => [i - 0.5, j - 0.5] as const));
