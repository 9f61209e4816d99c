import { least } from "d3-array";
import type { TextStyle } from "../drawing/surface.ts";
import { clamp, type Pixel } from "../geometry/plane.ts";
import { type Box, radiusIn, type Scene } from "./scene.ts";

interface Lettering {
  readonly gap?: number;
  readonly color?: string;
  readonly size?: number;
}

/** Draws text, and keeps later labels off it. */
export function drawText(
  { surface, lettered }: Scene,
  text: string,
  [left, top]: Pixel,
  style: TextStyle,
): void {
  const across = surface.widthOf(text, style.font) / 2;
  const shift = { left: across, center: 0, right: -across }[style.align ?? "left"];
  lettered.push({ at: [left + shift, top], across, down: style.font.size / 2 });
  surface.text(text, [left, top], style);
}

/** Turns to try, in radians, the best first. */
const TURNS = [0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2.2, -2.2, Math.PI];

const overlap = (a: Box, b: Box) =>
  Math.abs(a.at[0] - b.at[0]) < a.across + b.across && Math.abs(a.at[1] - b.at[1]) < a.down + b.down;

/**
 * Text with a halo, over every layer, just outside a circle of radius `gap` round `anchor`. It lies towards `direction`,
 * in pixels, or as near that as it can without covering a point. It is left out where it would cover other text.
 */
export function drawLabel(
  scene: Scene,
  text: string,
  anchor: Pixel,
  direction: Pixel,
  { gap = 4, size = 13, color = scene.palette.ink }: Lettering = {},
): void {
  const { surface, frame, palette, figure, lettered } = scene;
  if (!frame.contains(frame.toData(...anchor))) return;
  const font = { family: palette.font, size };
  const [across, down] = [surface.widthOf(text, font) / 2 + 2, size / 2];
  const boxes = TURNS.map((turn): Box => {
    const angle = Math.atan2(direction[1], direction[0]) + turn;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const distance = gap + across * Math.abs(cos) + down * Math.abs(sin);
    const left = clamp(anchor[0] + distance * cos, across + 3, frame.width - across - 3);
    return { at: [left, clamp(anchor[1] + distance * sin, 9, frame.height - 9)], across, down };
  });

  const radius = 1.3 * radiusIn(scene);
  const markers = figure.points.map(
    (point): Box => ({ at: frame.toPixels(point), across: radius, down: radius }),
  );
  const free = boxes.filter((box) => !lettered.some((other) => overlap(box, other)));
  const best = least(free, (box: Box) => markers.filter((marker) => overlap(box, marker)).length);
  if (!best) return;
  lettered.push(best);
  scene.onTop.push(() => surface.text(text, best.at, { font, color, halo: palette.paper, align: "center" }));
}
