import { isCoordinate } from "../geometry/points.ts";
import { answersSetting, multipliersSetting } from "./entries.ts";
import * as kind from "./kinds.ts";

export const viewNames = [
  "street",
  "challenge",
  "probe",
  "forces",
  "kkt",
  "steps",
  "lift",
  "gram",
  "sweep",
  "loss",
] as const;

export type ViewName = (typeof viewNames)[number];

type Place = readonly [x: number, y: number];
type Ends = readonly [...Place, ...Place];
type Pair = readonly [row: number, column: number];

export const MAX_STUDENT = 100;
export const MAX_STEPS = 5000;
export const SCALES = [0.1, 0.2, 0.5, 1, 2, 5, 10];
export const POSE_RANGES = { lift: [0, 100], turn: [-180, 180], tilt: [0, 90] } as const;

/** Settings that belong to one view. */
export const viewSettings = {
  /** `challenge`: two places on the student's line. */
  line: kind.numbers<Ends>(
    4,
    "the x and y of two different places, such as “0 2 1 -2”",
    (ends) => ends.every(isCoordinate) && (ends[0] !== ends[2] || ends[1] !== ends[3]),
  ),
  /** `challenge`: how wide the student's street is, where it may have points in it. */
  streetWidth: kind.optional(kind.number(1, "a number above 0", (width) => width > 0 && isCoordinate(width))),
  /** `challenge` and `sweep`: fresh points from the sample's source are on show, and are scored. */
  unseen: kind.flag(),
  /** `challenge`: the best street is on show. */
  reveal: kind.flag(),
  /** `challenge`: what w and b are multiplied by. */
  rescale: kind.number(1, `one of ${SCALES.join(", ")}`, (scale) => SCALES.includes(scale)),
  /** `probe`: the place of u. */
  probe: kind.numbers<Place>(2, "an x and a y, such as “1 0.5”", (place) => place.every(isCoordinate)),
  /** `kkt`: the student's own multipliers, in the order of the points. Missing ones are 0. */
  multipliers: multipliersSetting,
  /** `kkt` asks for the solution, nothing shows it, and the problem is locked. */
  homework: kind.flag(),
  /** `homework`: the student's w₁, w₂, b and width. */
  answers: answersSetting,
  /** `homework`: the name on the answer. */
  student: kind.text(MAX_STUDENT),
  /** `homework`: the figure asks for `studentId`. */
  personal: kind.flag(),
  // As long as a learner's id in SCORM.
  /** `homework`: with `seed`, it draws this student's own points. */
  studentId: kind.text(255),
  /** `steps`: how many steps have been taken. Past the last, it means the last. */
  step: kind.integer(1, 0, MAX_STEPS),
  /** `steps`: seeds the order of the rows; 0 leaves them as given. */
  shuffle: kind.integer(0, 0, 2 ** 32 - 1),
  /** `lift`: how far the points have risen, in per cent. */
  lift: kind.integer(100, ...POSE_RANGES.lift),
  /** `lift`: the camera, in degrees. Unless `turn` is set, the plane is seen nearly edge on. */
  turn: kind.optional(kind.integer(0, ...POSE_RANGES.turn)),
  tilt: kind.integer(14, ...POSE_RANGES.tilt),
  /** `gram`: the points of the chosen row and column, counted from 1. */
  pair: kind.numbers<Pair>(2, "the numbers of two points, such as “1 4”", (pair) =>
    pair.every((number) => Number.isInteger(number) && number >= 1),
  ),
  /** `sweep`: the parameter that varies. */
  sweep: kind.choice("c", ["c", "gamma"]),
};

export type ViewSettings = kind.ValuesOf<typeof viewSettings>;

/** The views on offer. Homework keeps to those that do not give its solution away. */
export function offeredViews(settings: ViewSettings & { views: readonly ViewName[] }): readonly ViewName[] {
  if (!settings.homework) return settings.views;
  return settings.views.includes("gram") ? ["kkt", "gram"] : ["kkt"];
}
