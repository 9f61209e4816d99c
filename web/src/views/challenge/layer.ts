import { circle, polygon } from "../../drawing/paths.ts";
import type { TwoClassFit } from "../../fit/fit.ts";
import { targetOf } from "../../fit/readings.ts";
import { advance, dotProduct } from "../../geometry/plane.ts";
import { MAX_WHISKERS } from "../../layers/slack.ts";
import { drawCircle, drawLine, lineEnds } from "../../plot/draw.ts";
import { drawLabel } from "../../plot/label.ts";
import { type Layer, lineSample, markerOf, radiusIn, type Scene } from "../../plot/scene.ts";
import { formatNumber } from "../../text/format.ts";
import { type Attempt, isSoft, nearestTo, within } from "./attempt.ts";

/** The points that an empty street touches or gets wrong are circled. In a soft one, each slack has its whisker. */
function drawCulprits(scene: Scene, fit: TwoClassFit, attempt: Attempt): void {
  const { frame, palette, figure, key } = scene;
  const { normal, margin, distances } = attempt;
  if (!isSoft(fit)) {
    const ring = { stroke: margin > 0 ? palette.accent : palette.danger, width: 1.5 };
    key?.set(margin > 0 ? "touches your street" : "on the wrong side", [[circle([0, 0], 8), ring]]);
    for (const index of margin > 0 ? nearestTo(attempt) : within(attempt, 0))
      drawCircle(scene, fit.points[index], 2.3 * radiusIn(scene), ring);
    return;
  }
  const short = within(attempt, margin);
  for (const index of short.length <= MAX_WHISKERS ? short : []) {
    const point = fit.points[index];
    key?.set("slack ξ", lineSample({ stroke: palette.classes[1], width: 1.5 }));
    const end = advance(point, normal, targetOf(fit, index) * (margin - distances[index]));
    drawLine(scene, frame.toPixels(point), frame.toPixels(end), {
      stroke: palette.classes[markerOf(figure, point)],
      width: 1.5,
    });
  }
}

/** The student's line and its street, with the value that f takes on each edge. */
export const attemptLayer =
  (fit: TwoClassFit, attempt: Attempt, edgeValue: number): Layer =>
  (scene) => {
    const { surface, frame, palette, key } = scene;
    const { normal, offset, margin } = attempt;
    const [near, middle, far] = [-1, 0, 1].map((side) => lineEnds(scene, normal, offset + side * margin));
    const [line, dashed] = [
      { stroke: palette.accent, width: 2.5 },
      { stroke: palette.accent, dashes: [6, 4] },
    ];
    key?.set("your line", lineSample(line));
    if (margin > 0) {
      key?.set("the edges of your street", lineSample(dashed));
      surface.path(polygon([...near, ...far.toReversed()]), { fill: palette.accent, opacity: 0.13 });
      for (const edge of [near, far]) drawLine(scene, ...edge, dashed);
    }
    drawLine(scene, ...middle, line);

    drawCulprits(scene, fit, attempt);
    if (margin === 0) return;

    const { centre } = frame;
    for (const side of [-1, 1]) {
      const place = advance(centre, normal, offset + side * margin - dotProduct(centre, normal));
      const text = `f = ${side > 0 ? "+" : "−"}${formatNumber(edgeValue)}`;
      if (!frame.contains(place)) continue;
      drawLabel(scene, text, frame.toPixels(place), [side * normal.x, -side * normal.y], {
        color: palette.accent,
      });
    }
  };
