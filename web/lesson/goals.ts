import type { Failure, TwoClassFit } from "../src/fit/fit.ts";
import { hasSlack, isAtBound, isFree } from "../src/fit/readings.ts";
import { identityOf, type Point } from "../src/geometry/points.ts";
import { mark } from "../src/homework/marks.ts";
import type { Settings } from "../src/settings/table.ts";
import { attemptOf, missedBy, percentOf } from "../src/views/challenge/attempt.ts";
import { mistakesOf, unseenFor } from "../src/views/shared/unseen.ts";
import { traceRun } from "../src/views/steps/run.ts";

/** The figure at rest: no drag is under way, and its fit is of its points. */
export interface Rest {
  readonly settings: Settings;
  readonly points: readonly Point[];
  readonly fit?: TwoClassFit;
  readonly failure?: Failure;
  /** The lit point, and whether the pointer is on the Gram matrix. */
  readonly highlight?: number;
  readonly onMatrix: boolean;
}

export interface Moment extends Rest {
  /** The last rest that had a model. */
  readonly before: Rest;
  /** As the step began. */
  readonly first: Rest;
  /** Where each of the other parts was done. */
  readonly earlier: readonly Rest[];
  /** The points before the student's own edit, if that is what has just happened. */
  readonly editedFrom?: readonly Point[];
}

/** `true` if it is done. Text says why something that looks like it does not count. */
type Judgement = boolean | string | undefined;

/** One thing that a task asks for. */
export type Part = (moment: Moment) => Judgement | Promise<Judgement>;

/** For a part that can be done only while there is a model. */
const fitted =
  (part: (fit: TwoClassFit, moment: Moment) => ReturnType<Part>): Part =>
  (moment) =>
    moment.fit && part(moment.fit, moment);

const placeOf = (point: Point, points: readonly Point[]) =>
  points.findIndex((other) => identityOf(other) === identityOf(point));

/** What the model made of a point, wherever it then stood. */
const rowOf = (point: Point, { points, fit }: Rest) => fit?.rows[placeOf(point, points)];

/** For a part that is done by moving a point. */
const onMove =
  (part: (point: Point, moment: Moment) => Judgement): Part =>
  (moment) => {
    const { points, editedFrom } = moment;
    if (editedFrom?.length !== points.length) return false;
    const point = points.find(({ x, y }, index) => x !== editedFrom[index].x || y !== editedFrom[index].y);
    return point && part(point, moment);
  };

const isRinged = (point: Point, rest: Rest) => (rowOf(point, rest)?.alpha ?? 0) > 0;
const isPlain = (point: Point, rest: Rest) => rowOf(point, rest)?.alpha === 0;

const widthAt = ({ fit }: Rest) => fit?.summary.width ?? Number.NaN;

const streetOfAtLeast = (percent: number) =>
  fitted((fit, { settings }) => {
    if (percentOf(attemptOf(fit, settings), fit) < percent) return false;
    return !settings.reveal || "Your street is good enough, but it counts only with Reveal off.";
  });

const strayOf = ({ first }: Moment) => first.points[first.points.length - 1];

/** For a part that needs the stray point. */
const withStray =
  (part: Part): Part =>
  (moment) =>
    placeOf(strayOf(moment), moment.points) < 0
      ? "The stray point is gone: press Undo or Reset."
      : part(moment);

const arrivesAtEnd = fitted(async (fit, { settings: { step, shuffle }, before }) => {
  const walked = step > before.settings.step && shuffle === before.settings.shuffle;
  return walked && step >= (await traceRun(fit, shuffle)).steps.length;
});

/** What each step asks for, by its `id`. The last part counts only once the others are done. */
export const goals: Readonly<Record<string, readonly Part[]>> = {
  "which-line": [streetOfAtLeast(90), ({ settings }) => settings.reveal],
  "why-widest": [
    fitted((fit, { settings }) => {
      const attempt = attemptOf(fit, settings);
      if (missedBy(attempt, fit, unseenFor(fit)).length < 25) return false;
      return attempt.margin > 0 || "Your line must still part the six large points.";
    }),
    streetOfAtLeast(90),
  ],
  "decision-rule": [
    fitted(({ model }, { settings: { probe } }) => {
      const [f] = probe ? model.decisionFunction([probe]) : [];
      return f > -1 && f < 0;
    }),
  ],
  width: [
    onMove((point, { before }) => isPlain(point, before)),
    onMove((point, { before }) => isRinged(point, before)),
    fitted(
      ({ rows, points }, { before, editedFrom }) =>
        !!editedFrom &&
        points.length < editedFrom.length &&
        rows.every(({ alpha }) => alpha > 0) &&
        before.points.every((point) => !isRinged(point, before) || placeOf(point, points) >= 0),
    ),
  ],
  forces: [
    onMove((point, moment) => {
      const { before, first } = moment;
      if (!(isRinged(point, moment) && widthAt(moment) <= widthAt(first) / 2)) return false;
      if (isPlain(point, before))
        return "That point had no ring when you took it. Drag a ringed one inwards.";
      return (
        widthAt(moment) < widthAt(before) || "That did not narrow the street. Drag a ringed point inwards."
      );
    }),
  ],
  kkt: [
    onMove((point, moment) => {
      if (!moment.fit) return "That is too far, as no street is left. Bring the point back a little.";
      if (isRinged(point, moment.before)) return "That point had a ring already. Take a plain one.";
      return isRinged(point, moment);
    }),
  ],
  "by-hand": [fitted(async (fit, { settings }) => (await mark(fit, settings)).solved)],
  dual: [
    arrivesAtEnd,
    (moment) =>
      moment.earlier.some(({ settings }) => settings.shuffle !== moment.settings.shuffle) &&
      arrivesAtEnd(moment),
  ],
  summit: [
    arrivesAtEnd,
    fitted(({ rows, settings }) => rows.some(({ alpha }) => isAtBound(alpha, settings.c))),
  ],
  kernel: [
    ({ onMatrix, settings }) => onMatrix || settings.pair !== null,
    ({ settings }) => settings.gamma >= 10,
  ],
  lift: [
    ({ settings, before }) => settings.lift < before.settings.lift,
    ({ settings, before }) => settings.lift > before.settings.lift,
    ({ settings, before }) => settings.turn !== null && settings.turn !== before.settings.turn,
    ({ settings }) => settings.sample === "xor",
  ],
  slack: [
    withStray((moment) => {
      const stray = strayOf(moment);
      const moved = moment.points[placeOf(stray, moment.points)];
      if (moved.x === stray.x && moved.y === stray.y)
        return moment.failure && "The stray point has not moved.";
      return moment.settings.c < Infinity
        ? "A soft margin always has a solution. Raise C to ∞ first."
        : !!moment.failure;
    }),
    withStray((moment) => rowOf(strayOf(moment), moment)?.role === "misclassified"),
  ],
  cheapest: [streetOfAtLeast(90)],
  bias: [
    fitted(
      ({ rows, settings }, { first }) =>
        settings.c < first.settings.c && !rows.some((row) => isFree(row, settings.c)),
    ),
  ],
  loss: [
    fitted(({ rows }, { highlight }) => highlight !== undefined && rows[highlight].alpha === 0),
    fitted(({ rows }, { highlight }) => highlight !== undefined && hasSlack(rows[highlight])),
  ],
  "large-c": [
    ({ settings }) => settings.c >= 100,
    fitted((fit, { settings }) => settings.c < 100 && mistakesOf(fit.model, unseenFor(fit)).length <= 2),
  ],
  choosing: [
    fitted(
      ({ rows }, { settings, before }) =>
        settings.gamma > before.settings.gamma && rows.every(({ role }) => role !== "misclassified"),
    ),
  ],
};
