import { greatest, least } from "d3-array";
import type { Fit, TwoClassFit } from "../fit/fit.ts";
import { isFree } from "../fit/readings.ts";
import type { Position } from "../geometry/plane.ts";
import { type Label, MAX_POINTS, type Point, revised } from "../geometry/points.ts";
import { formatCount, formatLabel, formatPosition, pointName } from "../text/format.ts";
import type { Figure } from "./figure.ts";
import { bringIntoView } from "./zoom.ts";

const nameOf = ({ points }: Figure, index: number) => pointName(points[index], index);

export function addPoint(figure: Figure, { x, y }: Position, label: Label): void {
  if (figure.points.length < MAX_POINTS) {
    figure.edit([...figure.points, { x, y, label }], `Added a point at ${formatPosition({ x, y })}.`);
  } else {
    figure.notices.set(
      "points",
      `No point was added: a figure holds at most ${formatCount(MAX_POINTS, "point")}.`,
    );
    figure.refresh();
  }
}

export function movePoint(figure: Figure, index: number, { x, y }: Position, gesture?: unknown): void {
  const point = figure.points[index];
  if (!point || (point.x === x && point.y === y)) return;
  const announcement = `${nameOf(figure, index)} is at ${formatPosition({ x, y })}.`;
  figure.edit(figure.points.with(index, revised(point, { x, y })), announcement, gesture);
  bringIntoView(figure, { x, y });
}

/** To the given class, or else to the next. */
export function relabelPoint(figure: Figure, index: number, to?: Label): void {
  const { points, classes } = figure;
  const label = to ?? classes[(figure.classIndex(points[index].label) + 1) % classes.length];
  const announcement = `${nameOf(figure, index)} is in class ${formatLabel(label, classes)}.`;
  figure.edit(points.with(index, revised(points[index], { label })), announcement);
}

export function deletePoint(figure: Figure, index: number): void {
  figure.edit(figure.points.toSpliced(index, 1), `${nameOf(figure, index)} is deleted.`);
}

/**
 * Whether the model would stay as it is. Under ν the bounds depend on how many points there are,
 * and with no free support vector the other points narrow the interval whose middle is b.
 */
export const canKeepSupport = ({ settings, rows }: Fit) =>
  (settings.estimator === "svc" || settings.estimator === "svr") &&
  rows.some((row) => row.alpha === 0) &&
  rows.some((row) => isFree(row, settings.c));

export function keepSupport(figure: Figure, { points, rows }: Fit): void {
  const kept = points.filter((_, index) => rows[index].alpha > 0);
  figure.edit(kept, `Kept only the ${formatCount(kept.length, "support vector")}.`);
}

/**
 * A positive point among the negative ones. While the classes are apart it stops just short of them,
 * so that a hard margin still exists, and has to jump.
 */
export function addOutlier(figure: Figure, { points, rows, model }: TwoClassFit): void {
  const [negative, positive] = model.classes;
  const of = (label: Label) => [...points.keys()].filter((index) => points[index].label === label);
  const apart = rows.every((row) => row.role !== "misclassified");
  const pick = apart ? least : greatest;
  const host = points[pick(of(negative), (index: number) => rows[index].value) ?? 0];
  const distance = ({ x, y }: Point) => Math.hypot(x - host.x, y - host.y);
  const toward = points[least(of(positive), (index) => distance(points[index])) ?? 0];
  const between = { x: host.x + 0.2 * (toward.x - host.x), y: host.y + 0.2 * (toward.y - host.y) };
  addPoint(figure, figure.frame.place(...figure.frame.toPixels(between)), positive);
  figure.select(figure.points.length - 1);
}
