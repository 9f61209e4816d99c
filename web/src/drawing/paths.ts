// Shapes as SVG path data, which every surface and chart takes.
import type { Pixel } from "../geometry/plane.ts";

const hundredths = (pixel: number) => Math.round(100 * pixel) / 100;

/** It breaks where a pixel is missing or not finite. */
export function polyline(pixels: readonly (Pixel | undefined)[]): string {
  let [path, joined] = ["", false];
  for (const pixel of pixels) {
    const drawn = !!pixel && Number.isFinite(pixel[0] + pixel[1]);
    if (drawn) path += `${joined ? "L" : "M"}${hundredths(pixel[0])},${hundredths(pixel[1])}`;
    joined = drawn;
  }
  return path;
}

export const polygon = (corners: readonly Pixel[]) => polyline(corners).replace(/\d$/, "$&Z");

export const rectangle = ([left, top]: Pixel, width: number, height: number) =>
  `M${left} ${top}h${width}v${height}h${-width}Z`;

export function circle([left, top]: Pixel, radius: number): string {
  const halfTurn = (across: number) => `a${radius} ${radius} 0 0 1 ${across} 0`;
  return `M${left + radius} ${top}${halfTurn(-2 * radius)}${halfTurn(2 * radius)}Z`;
}
