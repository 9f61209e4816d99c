import { polyline } from "../drawing/paths.ts";
import type { Fit } from "../fit/fit.ts";
import { hasSlack } from "../fit/readings.ts";
import type { Frame } from "../geometry/frame.ts";
import type { Pixel } from "../geometry/plane.ts";
import { regionsOf } from "../plot/regions.ts";
import { type Layer, lineSample, markerOf, type Scene } from "../plot/scene.ts";

/** More whiskers than this would hide the street. */
export const MAX_WHISKERS = 150;

/** The nearest place on a contour, leaving out the part that only closes it outside the plot. */
function nearestOn(
  rings: readonly (readonly Pixel[])[],
  [left, top]: Pixel,
  frame: Frame,
): Pixel | undefined {
  let best: Pixel | undefined;
  let least = Infinity;
  for (const ring of rings) {
    for (let k = 1; k < ring.length; k++) {
      const x = ring[k - 1][0];
      const y = ring[k - 1][1];
      if (x < 0 || y < 0 || x > frame.width || y > frame.height) continue;
      const dx = ring[k][0] - x;
      const dy = ring[k][1] - y;
      const share = Math.min(Math.max(((left - x) * dx + (top - y) * dy) / (dx * dx + dy * dy || 1), 0), 1);
      const distance = (x + share * dx - left) ** 2 + (y + share * dy - top) ** 2;
      if (distance < least) [least, best] = [distance, [x + share * dx, y + share * dy]];
    }
  }
  return best;
}

/** Where the point would have to be to need no slack. */
function whiskerEnd(fit: Fit, index: number, scene: Scene): Pixel | undefined {
  const { frame } = scene;
  const point = fit.points[index];
  const { slack, value } = fit.rows[index];
  if (fit.task === "regression") return frame.toPixels({ x: point.x, y: point.y - Math.sign(value) * slack });
  if (fit.task === "two-class" && fit.settings.kernel === "linear") {
    // ξ/‖w‖ along w, which holds even where the margin is out of view.
    const [w1, w2] = fit.model.coef;
    const step = ((point.label === fit.model.classes[1] ? 1 : -1) * slack) / (w1 * w1 + w2 * w2);
    return frame.toPixels({ x: point.x + step * w1, y: point.y + step * w2 });
  }
  const regions = regionsOf(fit, scene);
  const margin =
    fit.task === "one-class"
      ? regions[0].levels[0]
      : regions.find(({ label }) => label === point.label)?.levels[1];
  return nearestOn(margin?.rings ?? [], frame.toPixels(point), frame);
}

/** The points that have slack, if there is a margin for their whiskers to reach. */
export const withWhiskers = (fit: Fit) =>
  fit.task !== "regression" && fit.summary.flat
    ? []
    : [...fit.rows.keys()].filter((index) => hasSlack(fit.rows[index]));

/** A whisker from each point that has slack, back to its own margin. */
export const slackLayer =
  (fit: Fit): Layer =>
  (scene) => {
    const { surface, frame, palette, figure } = scene;
    const all = withWhiskers(fit);
    const shown = all.length <= MAX_WHISKERS ? all : all.filter((index) => index === figure.highlight);
    for (const index of shown) {
      const end = whiskerEnd(fit, index, scene);
      if (!end) continue;
      scene.key?.set("slack ξ", lineSample({ stroke: palette.classes[1], width: 1.5 }));
      const lit = index === figure.highlight;
      const stroke = palette.classes[markerOf(figure, fit.points[index])];
      surface.path(polyline([frame.toPixels(fit.points[index]), end]), {
        stroke,
        width: lit ? 2.5 : 1.5,
        opacity: lit ? 1 : 0.7,
      });
    }
  };
