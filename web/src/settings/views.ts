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
export interface ViewSettings {
  /** `challenge`: two places on the student's line. */
  readonly line: Ends | null;
  /** `challenge`: how wide the student's street is, where it may have points in it. */
  readonly streetWidth: number | null;
  /** `challenge` and `sweep`: fresh points from the sample's source are on show, and are scored. */
  readonly unseen: boolean;
  /** `challenge`: the best street is on show. */
  readonly reveal: boolean;
  /** `challenge`: what w and b are multiplied by. */
  readonly rescale: number;
  /** `probe`: the place of u. */
  readonly probe: Place | null;
  /** `kkt`: the student's own multipliers, in the order of the points. Missing ones are 0. */
  readonly multipliers: readonly string[] | null;
  /** `kkt` asks for the solution, nothing shows it, and the problem is locked. */
  readonly homework: boolean;
  /** `homework`: the student's w₁, w₂, b and width. */
  readonly answers: readonly string[] | null;
  /** `homework`: the name on the answer. */
  readonly student: string;
  /** `homework`: the figure asks for `studentId`. */
  readonly personal: boolean;
  /** `homework`: with `seed`, it draws this student's own points. */
  readonly studentId: string;
  /** `steps`: how many steps have been taken. Past the last, it means the last. */
  readonly step: number;
  /** `steps`: seeds the order of the rows; 0 leaves them as given. */
  readonly shuffle: number;
  /** `lift`: how far the points have risen, in per cent. */
  readonly lift: number;
  /** `lift`: the camera, in degrees. Unless `turn` is set, the plane is seen nearly edge on. */
  readonly turn: number | null;
  readonly tilt: number;
  /** `gram`: the points of the chosen row and column, counted from 1. */
  readonly pair: Pair | null;
  /** `sweep`: the parameter that varies. */
  readonly sweep: "c" | "gamma";
}

export const viewSettings: kind.SettingsTable<ViewSettings> = {
  line: kind.numbers<Ends>(
    4,
    "the x and y of two different places, such as “0 2 1 -2”",
    (ends) => ends.every(isCoordinate) && (ends[0] !== ends[2] || ends[1] !== ends[3]),
  ),
  streetWidth: kind.optional(kind.number(1, "a number above 0", (width) => width > 0 && isCoordinate(width))),
  unseen: kind.flag(),
  reveal: kind.flag(),
  rescale: kind.number(1, `one of ${SCALES.join(", ")}`, (scale) => SCALES.includes(scale)),
  probe: kind.numbers<Place>(2, "an x and a y, such as “1 0.5”", (place) => place.every(isCoordinate)),
  multipliers: multipliersSetting,
  homework: kind.flag(),
  answers: answersSetting,
  student: kind.text(MAX_STUDENT),
  personal: kind.flag(),
  // As long as a learner's id in SCORM.
  studentId: kind.text(255),
  step: kind.integer(1, 0, MAX_STEPS),
  shuffle: kind.integer(0, 0, 2 ** 32 - 1),
  lift: kind.integer(100, ...POSE_RANGES.lift),
  turn: kind.optional(kind.integer(0, ...POSE_RANGES.turn)),
  tilt: kind.integer(14, ...POSE_RANGES.tilt),
  pair: kind.numbers<Pair>(2, "the numbers of two points, such as “1 4”", (pair) =>
    pair.every((number) => Number.isInteger(number) && number >= 1),
  ),
  sweep: kind.choice("c", ["c", "gamma"]),
};

/** The views on offer. Homework keeps to those that do not give its solution away. */
export function offeredViews(settings: ViewSettings & { views: readonly ViewName[] }): readonly ViewName[] {
  if (!settings.homework) return settings.views;
  return settings.views.includes("gram") ? ["kkt", "gram"] : ["kkt"];
}
