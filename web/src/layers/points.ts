import { markerGlyph } from "../drawing/markers.ts";
import { drawLabel } from "../plot/label.ts";
import { type Layer, markerOf, radiusIn } from "../plot/scene.ts";
import { pointName } from "../text/format.ts";

/** More names than this would hide the points. */
const MAX_NAMES = 40;
/** From this many, the points are a crowd: they cover the plot, and are slow to draw one by one. */
export const CROWD = 300;

export const pointsLayer: Layer = (scene) => {
  const { surface, frame, palette, figure } = scene;
  const radius = radiusIn(scene);
  const glyphs = palette.classes.map((_, marker) => markerGlyph(marker, radius, palette));
  const stamps = figure.points.map((point) => ({
    glyph: glyphs[markerOf(figure, point)],
    at: frame.toPixels(point),
  }));
  surface.stamps(stamps, stamps.length >= CROWD);
  const named = figure.points.filter((point) => point.name && frame.contains(point));
  for (const point of named.length <= MAX_NAMES ? named : []) {
    drawLabel(scene, pointName(point, 0), frame.toPixels(point), [1, -1], { gap: 2.1 * radius });
  }
};
