import { type Position, towards } from "../geometry/plane.ts";
import { drawCircle, drawLine } from "../plot/draw.ts";
import { drawLabel } from "../plot/label.ts";
import { type Layer, radiusIn } from "../plot/scene.ts";

/** Joins two points, and calls them i and j as the formula beside the plot does. */
export const pairLayer =
  (pair: readonly [i: Position, j: Position]): Layer =>
  (scene) => {
    const { frame, palette } = scene;
    const radius = 2.6 * radiusIn(scene);
    const ends = pair.map((point) => frame.toPixels(point));
    const [across, down] = towards(ends[0], ends[1]);
    const [length, angle] = [Math.hypot(across, down), Math.atan2(down, across)];
    const towardsOther = (end: number, pixels: number) => {
      const step = end ? -pixels : pixels;
      return [ends[end][0] + step * Math.cos(angle), ends[end][1] + step * Math.sin(angle)] as const;
    };
    const pen = { stroke: palette.accent, width: 2 };
    if (length > 2 * radius) drawLine(scene, towardsOther(0, radius), towardsOther(1, radius), pen);
    for (const [end, name] of ["i", "j"].entries()) {
      drawCircle(scene, pair[end], radius, pen);
      drawLabel(scene, name, ends[end], towards(towardsOther(end, 1), ends[end]), {
        gap: radius + 3,
        color: palette.accent,
        size: 16,
      });
    }
  };
