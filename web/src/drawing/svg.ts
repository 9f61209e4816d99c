import { range } from "d3-array";
import type { Pixel } from "../geometry/plane.ts";
import { directionOf } from "../text/format.ts";
import { CanvasSurface } from "./canvas.ts";
import { ringsOf } from "./contours.ts";
import { blankContext, signsOf } from "./heat.ts";
import { polygon } from "./paths.ts";
import type { Font, Heat, HeatStyle, Stamp, Style, Surface, TextStyle } from "./surface.ts";

/** Enough shades of one colour to look smooth on paper. */
const SHADES = 24;
/** From the middle of a line of text to its baseline, in ems. Converters to PDF ignore `dominant-baseline`. */
const TO_BASELINE = 0.33;
const COLORED = ["fill", "stroke"];

type Values = Readonly<Record<string, string | number | undefined>>;

/** Converters to PDF know only sRGB, and a theme's colour can be in any notation. */
function plainColor(color: string): string {
  if (/^(#|rgba?\(\d+,|none$|url\()/.test(color)) return color;
  const context = blankContext(1, 1);
  context.fillStyle = color;
  context.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
  return `rgba(${red}, ${green}, ${blue}, ${(alpha / 255).toFixed(3)})`;
}

/** With attributes only, since a strict content security policy refuses styles. */
export function svgElement(
  name: string,
  attributes: Values = {},
  ...children: (Node | string)[]
): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    const text = typeof value === "number" ? String(Number(value.toFixed(3))) : value.trim();
    element.setAttribute(key, COLORED.includes(key) ? plainColor(text) : text);
  }
  element.append(...children);
  return element;
}

/** The outline is a text of its own, under the real one: a converter turns any stroked text into curves. */
export const haloed = (attributes: Values, text: string, halo: string | undefined): SVGElement[] => [
  ...(halo
    ? [
        svgElement(
          "text",
          { ...attributes, fill: "none", stroke: halo, "stroke-width": 3, "aria-hidden": "true" },
          text,
        ),
      ]
    : []),
  svgElement("text", { ...attributes, stroke: "none" }, text),
];

const pathOf = (d: string, { fill = "none", stroke, width, dashes, roundEnds, opacity }: Style) =>
  svgElement("path", {
    d,
    fill,
    stroke,
    "stroke-width": width,
    "stroke-dasharray": dashes?.join(" ") || undefined,
    "stroke-linecap": roundEnds ? "round" : undefined,
    // Not `opacity`, for which a PDF needs a layer of its own.
    "fill-opacity": opacity,
    "stroke-opacity": opacity,
  });

/** Draws into `group` as vectors and text. */
export class SvgSurface implements Surface {
  readonly group = svgElement("g", { "fill-rule": "evenodd", "stroke-linejoin": "round" });
  readonly #ruler = new CanvasSurface(document.createElement("canvas"), 1, 1, 1);

  path(data: string, style: Style): void {
    if (data) this.group.append(pathOf(data, style));
  }

  text(
    text: string,
    [left, top]: Pixel,
    { font, color, halo, align = "left", direction = directionOf(text) }: TextStyle,
  ): void {
    const [leftEnd, rightEnd] = direction === "rtl" ? ["end", undefined] : [undefined, "end"];
    const attributes = {
      x: left,
      y: top + TO_BASELINE * font.size,
      fill: color,
      "font-family": font.family,
      "font-size": font.size,
      "font-style": font.style === "italic" ? "italic" : undefined,
      "font-weight": font.style === "bold" ? "bold" : undefined,
      "text-anchor": { left: leftEnd, center: "middle", right: rightEnd }[align],
      direction: direction === "rtl" ? direction : undefined,
    };
    this.group.append(...haloed(attributes, text, halo));
  }

  widthOf(text: string, font: Font): number {
    return this.#ruler.widthOf(text, font);
  }

  stamps(stamps: readonly Stamp[]): void {
    for (const { glyph, at } of stamps) {
      const transform = `translate(${at[0].toFixed(2)} ${at[1].toFixed(2)})`;
      this.group.append(svgElement("g", { transform }, ...glyph.parts.map((part) => pathOf(...part))));
    }
  }

  /** As bands between contours. */
  heat({ values, columns, largest }: Heat, style: HeatStyle): void {
    const { cell, opacity } = style;
    for (const [sign, fill] of signsOf(style)) {
      const signed = Array.from(values, (value) => (sign * value) / largest);
      const outlines = range(SHADES).map((shade) =>
        ringsOf(signed, columns, (shade + 0.5) / SHADES)
          .map((ring) => polygon(ring.map(([i, j]) => [cell * (i + 0.5), cell * (j + 0.5)])))
          .join(""),
      );
      for (const [shade, outline] of outlines.entries())
        this.path(outline + (outlines[shade + 1] ?? ""), { fill, opacity: (opacity * (shade + 1)) / SHADES });
    }
  }

  /** A square for each value. Neighbours of one shade are one rectangle, and each shade is one path. */
  cells({ values, columns, largest }: Heat, style: HeatStyle): void {
    const shades = Array.from(values, (value) => Math.round((SHADES * value) / largest));
    const paths = new Map<number, string>();
    for (let start = 0, end = 1; start < shades.length; start = end++) {
      while (end % columns > 0 && shades[end] === shades[start]) end++;
      const run = `M${start % columns} ${Math.floor(start / columns)}h${end - start}v1h${start - end}Z`;
      if (shades[start] !== 0) paths.set(shades[start], (paths.get(shades[start]) ?? "") + run);
    }
    const drawn = Array.from(paths, ([shade, data]) =>
      pathOf(data, {
        fill: shade > 0 ? style.positive : style.negative,
        opacity: (style.opacity * Math.abs(shade)) / SHADES,
      }),
    );
    this.group.append(
      svgElement("g", { transform: `scale(${style.cell})`, "shape-rendering": "crispEdges" }, ...drawn),
    );
  }
}
