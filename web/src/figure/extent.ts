import { extent, nice } from "d3-array";
import { Frame } from "../geometry/frame.ts";
import type { Extent, Range } from "../geometry/plane.ts";
import type { Point } from "../geometry/points.ts";
import { samples } from "../samples/index.ts";
import type { Settings } from "../settings/table.ts";

function spanOf(points: readonly Point[], axis: "x" | "y"): Range {
  const [low = 0, high = 0] = extent(points, (point) => point[axis]);
  return [low, high];
}

/** The points with some room round them. */
export function extentRound(points: readonly Point[]): Extent {
  const spans = [spanOf(points, "x"), spanOf(points, "y")];
  const widest = Math.max(...spans.map(([low, high]) => high - low));
  const [x, y] = spans.map(([low, high]) => {
    const room = Math.max(0.18 * (high - low || widest || 10), 1e-9 * Math.abs(low));
    return nice(low - room, high + room, 40);
  });
  return { x, y };
}

/** The figure's own axes: as given, or else the sample's, or else round the points. */
export function rangesOf({ points, xRange, yRange, sample }: Settings): Extent {
  if (xRange && yRange) return { x: xRange, y: yRange };
  const usual = points?.length ? extentRound(points) : samples[sample].extent;
  return { x: xRange ?? usual.x, y: yRange ?? usual.y };
}

/** The part of the plane to show. */
export function extentOf(settings: Settings): Extent {
  const { zoom } = settings;
  return zoom ? { x: [zoom[0], zoom[1]], y: [zoom[2], zoom[3]] } : rangesOf(settings);
}

/**
 * Where things start, such as the probe, must not depend on the screen or the zoom: they are placed on this plot.
 * It has the figure's own axes, unless most of the points have left them.
 */
export function startingFrame(settings: Settings): Frame {
  const points = settings.points ?? [];
  const own = new Frame(640, 480, rangesOf(settings), true);
  const left = 2 * points.filter((point) => !own.contains(point)).length > points.length;
  return left ? new Frame(640, 480, extentRound(points), true) : own;
}

/** Whether the points are all in view, and spread widely enough to be told apart. */
export function suits(shown: Extent, points: readonly Point[]): boolean {
  const axes = (["x", "y"] as const).map((axis) => ({ span: spanOf(points, axis), view: shown[axis] }));
  return (
    axes.every(({ span, view }) => span[0] >= view[0] && span[1] <= view[1]) &&
    axes.some(({ span, view }) => span[1] - span[0] >= (view[1] - view[0]) / 3)
  );
}
