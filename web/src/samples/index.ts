import type { Extent } from "../geometry/plane.ts";
import type { Point } from "../geometry/points.ts";
import { exercise } from "./exercise.ts";
import { iris } from "./iris.ts";
import { type Random, seeded, seedFor, seedNumber } from "./random.ts";
import * as shapes from "./shapes.ts";

/** The settings for which a sample may have better defaults than the usual ones. */
interface Suggestions
  extends Partial<Record<"c" | "nu" | "epsilon" | "gamma", number> & Record<"xLabel" | "yLabel", string>> {
  readonly estimator?: "svr" | "one-class";
  readonly kernel?: "rbf";
}

export interface Sample {
  readonly title: string;
  /** How many points it usually has. Real data has no choice. */
  readonly count?: number;
  readonly extent: Extent;
  readonly suggests?: Suggestions;
  readonly credit?: string;
  /** Whether its points are other ones under a soft margin than under a hard one. */
  readonly followsMargin?: boolean;
  draw(count: number, seed: number, soft: boolean): Point[];
}

const round = (value: number) => Math.round(value * 100) / 100 + 0;

/** Up to this many points are kept from covering one another, so that each can be seen and picked up. */
const MAX_SPACED = 150;

function scatter(shape: shapes.Shape, count: number, random: Random): Point[] {
  const points: Point[] = [];
  const gap = Math.min(2.5 / Math.sqrt(count), 0.5);
  const crowded = ({ x, y }: Point) =>
    count <= MAX_SPACED && points.some((other) => (other.x - x) ** 2 + (other.y - y) ** 2 < gap * gap - 1e-9);
  for (let tries = 1; points.length < count; tries++) {
    const { x, y, label } = shape(random, points.length, count);
    // Rounding also hides the last bits of sine and cosine, which differ between browsers.
    const point = { x: round(x), y: round(y), label };
    if (Math.abs(point.x) > 3.9 || Math.abs(point.y) > 2.9 || (crowded(point) && tries < 12)) continue;
    points.push(point);
    tries = 0;
  }
  return points;
}

/** `offset` chooses which draw comes first. */
function generated(
  title: string,
  count: number,
  shape: shapes.Shape,
  suggests?: Suggestions,
  offset = 0,
): Sample {
  const draw = (length: number, seed: number) => scatter(shape, length, seeded(seed + offset));
  return { title, count, extent: { x: [-4, 4], y: [-3, 3] }, suggests, draw };
}

/** A first draw with three support vectors, and no other point so near a margin that it looks like one. */
const TIDY = 101;

const all = {
  separable: generated("Separable", 24, shapes.separable, {}, TIDY),
  overlapping: generated("Overlapping", 36, shapes.overlapping),
  outlier: generated("One outlier", 25, shapes.outlier, {}, TIDY),
  xor: generated("XOR", 40, shapes.xor, { kernel: "rbf", gamma: 0.2 }),
  rings: generated("Rings", 60, shapes.rings, { kernel: "rbf", gamma: 0.2, c: 10 }),
  moons: generated("Moons", 60, shapes.moons, { kernel: "rbf", gamma: 0.4, c: 10 }),
  spiral: generated("Spiral", 100, shapes.spiral, { kernel: "rbf", c: 10 }),
  unbalanced: generated("Unbalanced", 64, shapes.unbalanced),
  "three-classes": generated("Three classes", 45, shapes.threeClasses),
  iris: {
    title: "Iris flowers",
    extent: { x: [0.4, 7.4], y: [-0.6, 3.2] },
    suggests: { xLabel: "petal length (cm)", yLabel: "petal width (cm)" },
    credit: "Iris data: measured by Edgar Anderson, published by R. A. Fisher (1936).",
    draw: iris,
  },
  wave: generated("Wave (regression)", 40, shapes.wave, {
    estimator: "svr",
    kernel: "rbf",
    gamma: 0.5,
    c: 10,
    epsilon: 0.4,
  }),
  line: generated("Line (regression)", 30, shapes.line, { estimator: "svr", epsilon: 0.5 }),
  cluster: generated("Cluster (one class)", 64, shapes.cluster, {
    estimator: "one-class",
    kernel: "rbf",
    gamma: 0.2,
    nu: 0.2,
  }),
  exercise: {
    title: "Exercise (by hand)",
    extent: { x: [-4.6, 4.6], y: [-3.45, 3.45] },
    suggests: { c: Infinity },
    followsMargin: true,
    draw: (_, seed, soft) => exercise(seeded(seed), soft),
  },
} satisfies Record<string, Sample>;

export type SampleName = keyof typeof all;
export const samples: Readonly<Record<SampleName, Sample>> = all;
export const sampleNames = Object.keys(all) as SampleName[];

/** Enough to tell errors of a per cent apart, and few enough to see the training points through. */
const UNSEEN = 500;
/** Takes a seed far from any that a slider or a teacher would choose. */
const UNSEEN_OFFSET = 0x5eed0000;

/** Another draw from a generated sample's source. */
export const unseenPoints = (sample: SampleName, seed: number | string): readonly Point[] =>
  samples[sample].draw(UNSEEN, seedNumber(seed) + UNSEEN_OFFSET, false);

export const samplePoints = ({
  sample,
  count,
  seed,
  c,
  studentId = "",
}: {
  sample: SampleName;
  count: number | null;
  seed: number | string;
  c: number;
  studentId?: string;
}): readonly Point[] =>
  samples[sample].draw(
    count ?? samples[sample].count ?? 0,
    seedNumber(seedFor(studentId, seed)),
    c < Infinity,
  );
