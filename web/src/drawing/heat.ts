import type { Heat, HeatStyle } from "./surface.ts";

/** A canvas of its own to draw on. */
export const blankContext = (width: number, height: number) =>
  Object.assign(document.createElement("canvas"), { width, height }).getContext(
    "2d",
  ) as CanvasRenderingContext2D;

export const signsOf = ({ positive, negative }: HeatStyle) =>
  new Map([
    [1, positive],
    [-1, negative],
  ]);

/** A picture with a pixel for each value. */
export function heatPicture({ values, columns, largest }: Heat, style: HeatStyle): HTMLCanvasElement {
  const rows = values.length / columns;
  const picture = blankContext(columns, rows);
  for (const [sign, color] of signsOf(style)) {
    // A theme's colour can be in any CSS notation, so it is poured through a mask and never parsed.
    const mask = new ImageData(columns, rows);
    for (let k = 0; k < values.length; k++) mask.data[4 * k + 3] = (255 * sign * values[k]) / largest;
    const brush = blankContext(columns, rows);
    brush.putImageData(mask, 0, 0);
    brush.globalCompositeOperation = "source-in";
    brush.fillStyle = color;
    brush.fillRect(0, 0, columns, rows);
    picture.drawImage(brush.canvas, 0, 0);
  }
  return picture.canvas;
}
