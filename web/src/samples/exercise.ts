// Problems to be solved by hand. Published homework names this file's output: never change it.
//
// One support vector, the apex, faces two of the other class, whose segment is the base. If the apex stands d from the base,
// its multiplier under a hard margin is 2/d², and the two ends share as much again, by the lever rule.
// Under a finite C, an intruder of the apex's class stands on or behind the base, with a = C. It is an affine
// combination of the three, so they can balance its push, and the street is the same for every C from `LEAST_C` up.
import { cross, range, sort } from "d3-array";
import type { Point } from "../geometry/points.ts";
import type { Random } from "./random.ts";

type Vector = readonly [x: number, y: number];
type Triangle = readonly [apex: Vector, first: Vector, second: Vector];

const LEAST_C = 1 / 2;
/** Of any multiplier, under a hard margin or a whole C. */
const MAX_DENOMINATOR = 20;
/** Of the share of the intruder's push that one support vector takes. */
const MAX_SHARE_DENOMINATOR = 6;
/** The t·f of a point that is not a support vector: far enough from the margin to be seen to be clear. */
const LEAST_CLEARANCE = 1.4;

const lattice: Vector[] = cross(range(-4, 5), range(-3, 4));

const minus = (p: Vector, q: Vector): Vector => [p[0] - q[0], p[1] - q[1]];
const dot = (p: Vector, q: Vector) => p[0] * q[0] + p[1] * q[1];
/** Twice the signed area. */
const area = (p: Vector, q: Vector, r: Vector) =>
  (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
const gcd = (m: number, n: number): number => (n === 0 ? Math.abs(m) : gcd(n, m % n));
const denominator = (top: number, bottom: number) => bottom / gcd(top, bottom);

/** The places where an intruder leaves three free multipliers that are simple fractions. The arithmetic is exact. */
function intrusions([apex, first, second]: Triangle): Vector[] {
  const size = area(apex, first, second);
  const base = minus(second, first);
  const [whole, toSecond] = [dot(base, base), dot(base, minus(apex, first))];
  // The hard margin's multipliers, times size².
  const hard = [2 * whole, 2 * (whole - toSecond), 2 * toSecond];
  const isSimple = (top: number) => top > 0 && denominator(top, size * size) <= MAX_DENOMINATOR;
  if (size <= 0 || !hard.every(isSimple)) return [];
  return lattice.filter((place) =>
    // What each multiplier gains for every unit of C, times size.
    [-area(place, first, second), area(apex, place, second), area(apex, first, place)].every(
      (share, k) =>
        share >= 0 &&
        denominator(share, size) <= MAX_SHARE_DENOMINATOR &&
        isSimple(hard[k] + share * size) &&
        hard[k] < LEAST_C * size * (size - share),
    ),
  );
}

/** Three support vectors and a clear point of each class, named A to E. A `soft` problem has a sixth, the intruder. */
export function exercise({ pick }: Random, soft: boolean): Point[] {
  for (;;) {
    const triangle = [pick(lattice), pick(lattice), pick(lattice)] as const;
    const intruder = pick(intrusions(triangle));
    if (!intruder) continue;
    const [apex, first, second] = triangle;
    /** +1 at the apex, and −1 along the base. */
    const f = (place: Vector) => (2 * area(place, first, second)) / area(...triangle) - 1;
    const [withApex, withBase] = [1, -1].map((side) =>
      pick(lattice.filter((place) => place !== intruder && side * f(place) >= LEAST_CLEARANCE)),
    );
    if (!withApex || !withBase) continue;
    const label = pick([-1, 1]);
    // From left to right, which says nothing of their parts.
    return sort([apex, withApex, intruder, first, second, withBase], (place) => lattice.indexOf(place))
      .filter((place) => soft || place !== intruder)
      .map((place, index) => ({
        x: place[0],
        y: place[1],
        label: place === intruder || f(place) > 0 ? label : -label,
        name: "ABCDEF"[index],
      }));
  }
}
