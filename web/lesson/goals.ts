import type { Failure, TwoClassFit } from "../src/fit/fit.ts";
import { hasSlack, isAtBound, isFree } from "../src/fit/readings.ts";
import type { Point } from "../src/geometry/points.ts";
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
  readonly before: Rest;
  /** As the step began. */
  readonly first: Rest;
  /** Where each of the other parts was done. */
  readonly earlier: readonly Rest[];
}

/** One thing that a task asks for. */
export type Part = (moment: Moment) => boolean | undefined | Promise<boolean>;

/** For a part that can be done only while there is a model. */
const fitted =
  (part: (fit: TwoClassFit, moment: Moment) => ReturnType<Part>): Part =>
  (moment) =>
    moment.fit && part(moment.fit, moment);

/** The one point that has just moved, if nothing else has changed. Otherwise −1. */
function moved({ points, before }: Moment): number {
  const changed = [...points.keys()].filter((index) => points[index] !== before.points[index]);
  const [index] = changed;
  const alone = changed.length === 1 && points.length === before.points.length;
  return alone && points[index].label === before.points[index].label ? index : -1;
}

/** Both are false for a point that is not there. */
const isRinged = ({ fit }: Rest, index: number) => (fit?.rows[index]?.alpha ?? 0) > 0;
const isPlain = ({ fit }: Rest, index = -1) => fit?.rows[index]?.alpha === 0;

const isHalved = ({ fit }: Rest, first: Rest) =>
  !!fit && fit.summary.width <= (first.fit?.model.width ?? 0) / 2;

const streetOfAtLeast = (percent: number) =>
  fitted((fit, { settings }) => !settings.reveal && percentOf(attemptOf(fit, settings), fit) >= percent);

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
      return attempt.margin > 0 && missedBy(attempt, fit, unseenFor(fit)).length >= 25;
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
    (moment) => isPlain(moment.before, moved(moment)),
    (moment) => isRinged(moment.before, moved(moment)),
    fitted(
      ({ rows }, { before }) =>
        rows.length === before.fit?.model.support.length &&
        rows.length < before.points.length &&
        rows.every(({ alpha }) => alpha > 0),
    ),
  ],
  forces: [
    (moment) =>
      isRinged(moment, moved(moment)) &&
      isHalved(moment, moment.first) &&
      !isHalved(moment.before, moment.first),
  ],
  kkt: [(moment) => isPlain(moment.before, moved(moment)) && isRinged(moment, moved(moment))],
  "by-hand": [fitted(async (fit, { settings }) => (await mark(fit, settings)).solved)],
  dual: [
    arrivesAtEnd,
    (moment) => moment.settings.shuffle !== moment.earlier[0].settings.shuffle && arrivesAtEnd(moment),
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
    ({ settings }) => settings.lift <= 50,
    ({ settings, earlier }) => settings.lift >= 90 && earlier.some((rest) => rest.settings.lift <= 50),
    ({ settings, before }) => settings.turn !== null && settings.turn !== before.settings.turn,
    ({ settings }) => settings.sample === "xor",
  ],
  slack: [
    (moment) => !!moment.failure && moved(moment) === moment.first.points.length - 1,
    fitted(({ rows }, { first }) => rows[first.points.length - 1]?.role === "misclassified"),
  ],
  cheapest: [streetOfAtLeast(90)],
  bias: [
    fitted(
      ({ rows, settings }, { first }) =>
        settings.c < first.settings.c && !rows.some((row) => isFree(row, settings.c)),
    ),
  ],
  loss: [
    (moment) => isPlain(moment, moment.highlight),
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
