import { markerPath, markerRadius } from "../drawing/markers.ts";
import type { Glyph } from "../drawing/surface.ts";
import type { Point } from "../geometry/points.ts";
import { type Layer, markerOf } from "../plot/scene.ts";

/** Points that no model was fitted to: small and pale, with a cross on each of `wrong`. */
export const unseenLayer =
  (points: readonly Point[], wrong: readonly Point[]): Layer =>
  (scene) => {
    const { surface, frame, palette, figure } = scene;
    const radius = 0.42 * markerRadius(1, frame.width);
    const glyphs = palette.classes.map(
      (fill, marker): Glyph => ({
        reach: 1.6 * radius,
        parts: [[markerPath(marker, radius), { fill, opacity: 0.45 }]],
      }),
    );
    const arm = 1.7 * radius;
    const cross: Glyph = {
      reach: arm + 1,
      parts: [
        [
          `M${-arm} ${-arm}L${arm} ${arm}M${-arm} ${arm}L${arm} ${-arm}`,
          { stroke: palette.danger, width: 1.25 },
        ],
      ],
    };
    if (points.length > 0)
      scene.key?.set("an unseen point", glyphs[1].parts).set("a mistake on one", cross.parts);
    surface.stamps(
      points.map((point) => ({ glyph: glyphs[markerOf(figure, point)], at: frame.toPixels(point) })),
    );
    surface.stamps(wrong.map((point) => ({ glyph: cross, at: frame.toPixels(point) })));
  };
