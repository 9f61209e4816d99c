import { min, sum } from "d3-array";
import { startingFrame } from "../../figure/extent.ts";
import type { TwoClassFit } from "../../fit/fit.ts";
import { hasSlack, targetOf } from "../../fit/readings.ts";
import { advance, dotProduct, type Position, quarterTurn, unit } from "../../geometry/plane.ts";
import type { Point } from "../../geometry/points.ts";
import type { Settings } from "../../settings/table.ts";

/** A street drawn by hand, and how well it parts the classes. */
export interface Attempt {
  /** The line is p·`normal` = `offset`. The normal has length 1, and points to the positive class. */
  readonly normal: Position;
  readonly offset: number;
  /** Half of the street's width. An empty street reaches the nearest point, and is 0 if the line does not separate. */
  readonly margin: number;
  /** How far each point lies on its own side of the line. */
  readonly distances: readonly number[];
}

/** The solver's own street has points in it, so the student's may too, and is scored by the objective. */
export const isSoft = ({ rows }: TwoClassFit) => rows.some(hasSlack);

export function endsOf(settings: Settings): Position[] {
  const { line } = settings;
  if (line) return [0, 2].map((k) => ({ x: line[k], y: line[k + 1] }));
  const frame = startingFrame(settings);
  return [
    frame.place(0.44 * frame.width, 0.09 * frame.height),
    frame.place(0.575 * frame.width, 0.91 * frame.height),
  ];
}

function widthOf(settings: Settings): number {
  const { x } = startingFrame(settings);
  return settings.streetWidth ?? Number((0.08 * (x[1] - x[0])).toPrecision(2));
}

/** The points that lie no further than `reach` on their own side. */
export const within = ({ distances }: Attempt, reach: number) =>
  [...distances.keys()].filter((index) => distances[index] <= reach);

/** The points that stop an empty street from growing. */
export const nearestTo = (attempt: Attempt) =>
  attempt.margin > 0 ? within(attempt, 1.01 * attempt.margin) : [];

/** ½‖w‖² + CΣξ. With f = ±1 on the street's edges, ‖w‖ is 1/margin. */
export function costOf({ margin, distances }: Attempt, { settings }: TwoClassFit) {
  const narrowness = 0.5 / margin ** 2;
  const slack = sum(distances, (distance) => Math.max(1 - distance / margin, 0));
  return { narrowness, slack, primal: narrowness + settings.c * slack };
}

export function attemptOf(fit: TwoClassFit, settings: Settings): Attempt {
  const [from, to] = endsOf(settings);
  const soft = isSoft(fit);
  const facing = (normal: Position): Attempt => {
    const distances = fit.points.map(
      (point, index) => targetOf(fit, index) * dotProduct(advance(point, from, -1), normal),
    );
    const margin = soft ? widthOf(settings) / 2 : Math.max(min(distances) ?? 0, 0);
    return { normal, offset: dotProduct(from, normal), margin, distances };
  };
  const badness = (attempt: Attempt) => (soft ? costOf(attempt, fit).primal : within(attempt, 0).length);
  // Either side may be the positive one, whichever way round the line was drawn.
  const [one, other] = [advance(to, from, -1), advance(from, to, -1)].map((along) =>
    facing(quarterTurn(unit(along))),
  );
  return badness(one) <= badness(other) ? one : other;
}

/** Its width as a share of the widest; or, with slack, the least cost as a share of its own. */
export function percentOf(attempt: Attempt, fit: TwoClassFit): number {
  const { width, primal } = fit.summary;
  const share = isSoft(fit) ? primal / costOf(attempt, fit).primal : (2 * attempt.margin) / width;
  return Math.min(Math.round(100 * share), 100);
}

/** Those of some other points that the line puts in the wrong class. */
export const missedBy = ({ normal, offset }: Attempt, { model }: TwoClassFit, points: readonly Point[]) =>
  points.filter((point) => dotProduct(point, normal) > offset !== (point.label === model.classes[1]));
