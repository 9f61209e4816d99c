// Looking closer or further, which moves the axes and nothing else.

import type { Frame } from "../geometry/frame.ts";
import type { Pixel, Position, Range } from "../geometry/plane.ts";
import { isCoordinate } from "../geometry/points.ts";
import { extentRound } from "./extent.ts";
import type { Figure } from "./figure.ts";

/** Past this, neighbouring pixels would have the same coordinates. */
const LEAST_SHARE = 1e-9;
/** What one press of a button or a key magnifies by. */
export const ZOOM_STEP = 1.5;

/** A range with no more digits than a pixel can show, so that links stay short. */
function tidy([low, high]: Range): Range {
  const digits = 4 + Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high)) / (high - low)));
  return [Number(low.toPrecision(digits)), Number(high.toPrecision(digits))];
}

const isUsable = ([low, high]: Range) =>
  isCoordinate(low) &&
  isCoordinate(high) &&
  high - low > LEAST_SHARE * Math.max(Math.abs(low), Math.abs(high), LEAST_SHARE);

/** Magnifies `frame` by `factor`, and brings what was at `from` to `to`. */
export function zoom(figure: Figure, frame: Frame, factor: number, from: Pixel, to = from): void {
  const corner = (left: number, top: number) =>
    frame.toData(from[0] + (left - to[0]) / factor, from[1] + (top - to[1]) / factor);
  const [low, high] = [corner(0, frame.height), corner(frame.width, 0)];
  const ranges: Range[] = [
    [low.x, high.x],
    [low.y, high.y],
  ];
  if (ranges.every(isUsable)) figure.zoomTo({ x: tidy(ranges[0]), y: tidy(ranges[1]) });
}

/** About the selected point if it is in view, and else about the middle. */
export function zoomBy(figure: Figure, factor: number): void {
  const { frame, points, selected } = figure;
  const point = points[selected ?? -1];
  zoom(figure, frame, factor, frame.toPixels(point && frame.contains(point) ? point : frame.centre));
  figure.announce(factor > 1 ? "Zoomed in." : "Zoomed out.");
}

export function fitToPoints(figure: Figure): void {
  figure.zoomTo(extentRound(figure.points));
  figure.announce("Every point is in view.");
}

/** Widens the axes, if they must, to show a place. */
export function bringIntoView(figure: Figure, place: Position): void {
  const { frame } = figure;
  if (frame.contains(place)) return;
  const [x, y] = (["x", "y"] as const).map((axis) => {
    const [[low, high], value] = [frame[axis], place[axis]];
    const room = 0.08 * (Math.max(high, value) - Math.min(low, value));
    // What was in view shrinks, and would end up under the axis's own values.
    const kept = room - 0.08 * (high - low);
    return tidy([Math.min(low - kept, value - room), Math.max(high + kept, value + room)]);
  });
  if ([x, y].every(isUsable)) figure.zoomTo({ x, y }, false);
}
