import { range, ticks } from "d3-array";
import { clamp, type Range } from "../geometry/plane.ts";

/** From values to a chart's units. A value outside the domain lands on its edge. */
export interface Scale {
  (value: number): number;
  readonly domain: Range;
  readonly range: Range;
}

export interface LinearScale extends Scale {
  invert(pixel: number): number;
  /** About `count` round values. */
  ticks(count?: number): number[];
}

/** The place that is `share` of the way from one end to the other. */
export const between = ([from, to]: Range, share: number) => from * (1 - share) + to * share;

/** In a range with no length, everything is in the middle. */
const shareOf = ([from, to]: Range, value: number) =>
  from === to && !Number.isNaN(value) ? 0.5 : clamp((value - from) / (to - from), 0, 1);

export const linearScale = (domain: Range, pixels: Range): LinearScale =>
  Object.assign((value: number) => between(pixels, shareOf(domain, value)), {
    domain,
    range: pixels,
    invert: (pixel: number) => between(domain, shareOf(pixels, pixel)),
    ticks: (count = 10) => ticks(...domain, count),
  });

const tenTo = (power: number) => Number(`1e${power}`);

/** Its domain is widened to whole powers of ten. */
export function logScale([low, high]: Range, pixels: Range): Scale {
  const powers: Range = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high > low ? high : 10 * low))];
  const domain: Range = [tenTo(powers[0]), tenTo(powers[1])];
  const place = (value: number) => between(pixels, shareOf(powers, Math.log10(Math.max(value, 0))));
  return Object.assign(place, { domain, range: pixels });
}

/** At most `count` steps between powers of ten. */
export function powersOf(scale: Scale, count: number): number[] {
  const [first, last] = scale.domain.map((end) => Math.round(Math.log10(end)));
  return range(first, last + 1, Math.ceil((last - first) / count)).map(tenTo);
}
