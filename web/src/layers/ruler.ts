import type { TwoClassFit } from "../fit/fit.ts";
import type { Pixel, Position } from "../geometry/plane.ts";
import { drawArrow, drawLine } from "../plot/draw.ts";
import { drawLabel } from "../plot/label.ts";
import { type Layer, radiusIn } from "../plot/scene.ts";
import { formatNumber } from "../text/format.ts";

/** A street narrower than this has no room for the ruler. */
const MIN_PIXELS = 42;

/**
 * The street's width, measured along w. Given a support vector on each margin, x₋ and x₊, it also shows
 * that the width is the part of x₊ − x₋ that lies along w.
 */
export const rulerLayer =
  ({ model, summary }: TwoClassFit, ends?: readonly [Position, Position]): Layer =>
  (scene) => {
    const { frame, palette } = scene;
    const [w1, w2] = model.coef;
    const pixels = summary.width * frame.xScale;
    if (!(pixels >= MIN_PIXELS)) return;
    const onLevel = ({ x, y }: Position, level: number) => {
      const step = (level - (w1 * x + w2 * y + model.intercept)) / (w1 * w1 + w2 * w2);
      return { x: x + step * w1, y: y + step * w2 };
    };
    const anchor = ends?.[0] ?? frame.centre;
    if (![-1, 1].every((level) => frame.contains(onLevel(anchor, level)))) return;

    const [from, middle, to] = [-1, 0, 1].map((level) => frame.toPixels(onLevel(anchor, level)));
    const along: Pixel = [(to[0] - from[0]) / pixels, (to[1] - from[1]) / pixels];
    const shifted = ([left, top]: Pixel, by: number): Pixel => [left + by * along[0], top + by * along[1]];
    const gap = 2 * radiusIn(scene);
    const far = ends && frame.toPixels(ends[1]);
    // An arrow stops short of a ring.
    const farIsNear = far && Math.hypot(far[0] - to[0], far[1] - to[1]) < gap;
    drawArrow(scene, middle, shifted(to, farIsNear ? -gap : 0), palette.ink, 1);
    drawArrow(scene, middle, shifted(from, ends ? gap : 0), palette.ink, 1);
    if (far) {
      drawLine(scene, from, far, { stroke: palette.muted, dashes: [1.5, 3] });
      drawLabel(scene, "x₋", from, [-along[0], -along[1]], { gap: gap + 2, size: 15 });
      drawLabel(scene, "x₊", far, along, { gap: gap + 2, size: 15 });
    }
    if (pixels >= 1.7 * MIN_PIXELS) {
      // On the side of the arrow that the dotted line is not.
      const side = far && (far[0] - to[0]) * along[1] > (far[1] - to[1]) * along[0] ? -1 : 1;
      drawLabel(
        scene,
        formatNumber(summary.width),
        shifted(middle, pixels / 4.5),
        [side * along[1], -side * along[0]],
        { size: 12, gap: 2 },
      );
    }
  };
