// A figure for paper: its title, its plot with a key below, and its view's charts beside them.
import { markerGlyph } from "../drawing/markers.ts";
import { circle, rectangle } from "../drawing/paths.ts";
import type { Font } from "../drawing/surface.ts";
import { SvgSurface, svgElement } from "../drawing/svg.ts";
import type { Figure } from "../figure/figure.ts";
import type { Frame } from "../geometry/frame.ts";
import type { Pixel } from "../geometry/plane.ts";
import type { Key } from "../plot/scene.ts";
import { isClassification } from "../settings/table.ts";
import { directionOf, formatLabel } from "../text/format.ts";
import { paint } from "../ui/paint.ts";
import type { Showing } from "../views/stage.ts";
import { copySvg } from "./copy.ts";
import { wrap } from "./wrap.ts";

/** In the plot's own pixels. */
const [MARGIN, GAP, TITLE_LINE, KEY_LINE, ICON, HANDLE_RADIUS] = [12, 22, 22, 26, 24, 9];
/** Text keeps to this share of its room, since whatever opens the file may have wider fonts. */
const FILL = 0.94;

/** One thing that the key explains. */
interface Entry {
  readonly text: string;
  draw(middle: Pixel): void;
}

/** The plot alone, cut off at its frame. */
export function plotSvg(
  figure: Figure,
  { layers, handles = [] }: Showing,
  frame: Frame,
  key?: Key,
): SVGElement {
  const { palette } = figure;
  const { width, height } = frame;
  const surface = new SvgSurface();
  paint(surface, figure, layers, frame, key);
  for (const { symbol, ...place } of handles) {
    if (!symbol) continue;
    const font: Font = { family: palette.font, size: 12, style: "italic" };
    surface.path(circle(frame.toPixels(place), HANDLE_RADIUS), { fill: palette.accent });
    surface.text(symbol, frame.toPixels(place), { font, color: palette.paper, align: "center" });
  }
  surface.path(rectangle([0.5, 0.5], width - 1, height - 1), { stroke: palette.line });
  return svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, surface.group);
}

/** The classes, what the layers have drawn, and the curves that the view's table lists with an icon. */
function keyOf(
  surface: SvgSurface,
  { classes, settings, palette }: Figure,
  drawn: Key,
  root: ParentNode,
): Entry[] {
  const ofClasses = (isClassification(settings) ? classes : []).map(
    (label, index) => [formatLabel(label, classes), markerGlyph(index, 5, palette).parts] as const,
  );
  const ofPlot = [...ofClasses, ...drawn].map(([text, parts]) => ({
    text,
    draw: (at: Pixel) => surface.stamps([{ glyph: { reach: ICON, parts }, at }]),
  }));
  const listed = Array.from(root.querySelectorAll<SVGSVGElement>(".side th > svg"), (icon) => ({
    text: icon.parentElement?.textContent ?? "",
    draw: ([left, top]: Pixel) =>
      surface.group.append(copySvg(icon, left - ICON / 2, top - ICON / 2, ICON, ICON)),
  }));
  return [...ofPlot, ...listed];
}

/** Sets the entries in rows. Returns where they end. */
function drawKey(
  surface: SvgSurface,
  { frame, palette }: Figure,
  entries: readonly Entry[],
  start: number,
): number {
  const font = { family: palette.font, size: 12 };
  const widthOf = (line: string) => ICON + 4 + surface.widthOf(line, font) / FILL;
  let [left, bottom] = [Infinity, start];
  for (const { text, draw } of entries) {
    for (const [k, line] of wrap(text, (line) => widthOf(line) <= frame.width).entries()) {
      if (k > 0 || left + widthOf(line) > frame.width) [left, bottom] = [0, bottom + KEY_LINE];
      const middle = bottom - KEY_LINE / 2;
      if (k === 0) draw([MARGIN + left + ICON / 2, middle]);
      surface.text(line, [MARGIN + left + ICON + 4, middle], { font, color: palette.ink });
      left += widthOf(line) + 8;
    }
  }
  return bottom;
}

/** `root` holds the figure as it is on show. */
export function pictureOf(figure: Figure, showing: Showing, root: ParentNode): SVGElement {
  const { frame, palette, settings } = figure;
  const surface = new SvgSurface();
  const charts = Array.from(root.querySelectorAll<SVGSVGElement>(".side svg.chart"));
  const beside = Math.max(0, ...charts.map((chart) => GAP + chart.viewBox.baseVal.width));
  const width = frame.width + beside + 2 * MARGIN;

  const font: Font = { family: palette.font, size: 16, style: "bold" };
  const title = wrap(settings.heading, (line) => surface.widthOf(line, font) <= FILL * (width - 2 * MARGIN));
  const direction = directionOf(settings.heading);
  const [left, align] = direction === "rtl" ? [width - MARGIN, "right" as const] : [MARGIN];
  for (const [k, line] of title.entries())
    surface.text(line, [left, MARGIN + (k + 0.4) * TITLE_LINE], {
      font,
      color: palette.ink,
      align,
      direction,
    });
  const top = MARGIN + title.length * TITLE_LINE + (title.length > 0 ? 4 : 0);

  const key: Key = new Map();
  surface.group.append(
    svgElement("g", { transform: `translate(${MARGIN} ${top})` }, plotSvg(figure, showing, frame, key)),
  );
  const keyEnd = drawKey(surface, figure, keyOf(surface, figure, key, root), top + frame.height + 4);

  let chartsEnd = top;
  for (const chart of charts) {
    const box = chart.viewBox.baseVal;
    surface.group.append(copySvg(chart, MARGIN + frame.width + GAP, chartsEnd, box.width, box.height));
    chartsEnd += box.height + MARGIN;
  }

  const height = Math.ceil(Math.max(keyEnd + MARGIN / 2, chartsEnd));
  return svgElement(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" },
    svgElement("title", {}, settings.heading || "A support vector machine"),
    svgElement("rect", { width, height, fill: palette.paper }),
    surface.group,
  );
}
