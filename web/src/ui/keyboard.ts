import { isShortcut } from "../charts/keys.ts";
import { addPoint, deletePoint, movePoint, relabelPoint } from "../figure/edits.ts";
import type { Figure } from "../figure/figure.ts";
import { bringIntoView, fitToPoints, ZOOM_STEP, zoom, zoomBy } from "../figure/zoom.ts";
import type { Frame } from "../geometry/frame.ts";
import type { Position } from "../geometry/plane.ts";
import type { Label } from "../geometry/points.ts";

const DIRECTIONS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Where an arrow key takes something; nowhere for any other key. */
export function nudge(event: KeyboardEvent, from: Position, frame: Frame): Position | undefined {
  if (!(event.key in DIRECTIONS) || isShortcut(event)) return undefined;
  const [across, down] = DIRECTIONS[event.key];
  const step = frame.width / (event.shiftKey ? 16 : 80);
  const to = frame.place(frame.left(from.x) + across * step, frame.top(from.y) + down * step);
  return across ? { x: to.x, y: from.y } : { x: from.x, y: to.y };
}

export const keyHelp = (readonly: boolean): readonly (readonly [key: string, effect: string])[] => [
  ...(readonly
    ? ([["← →", "previous and next point"]] as const)
    : ([
        ["N P", "next, previous"],
        ["Arrows", "move"],
        ["A", "add"],
        ["L", "relabel"],
        ["Delete", "remove"],
      ] as const)),
  ["+ −", "zoom"],
  ["F", "fit"],
];

/** With no point picked, Shift and an arrow key pan. */
function look({ key, shiftKey }: KeyboardEvent, figure: Figure): boolean {
  const { frame, selected } = figure;
  if (key === "+" || key === "=") zoomBy(figure, ZOOM_STEP);
  else if (key === "-") zoomBy(figure, 1 / ZOOM_STEP);
  else if (key.toLowerCase() === "f") fitToPoints(figure);
  else if (shiftKey && selected === undefined && key in DIRECTIONS) {
    const [across, down] = DIRECTIONS[key].map((share) => (share * frame.width) / 8);
    zoom(figure, frame, 1, [across, down], [0, 0]);
  } else return false;
  return true;
}

function pointToVisit({ key }: KeyboardEvent, { selected, points, settings }: Figure): number | undefined {
  if (key === "Home") return 0;
  if (key === "End") return points.length - 1;
  const browsing = settings.readonly || selected === undefined;
  const [across, down] = (browsing && DIRECTIONS[key]) || [0, 0];
  const step = { n: 1, pagedown: 1, p: -1, pageup: -1 }[key.toLowerCase()] ?? across + down;
  if (step === 0) return undefined;
  return ((selected ?? (step > 0 ? -1 : 0)) + step + points.length) % points.length;
}

function edit(event: KeyboardEvent, figure: Figure, brush: Label): boolean {
  const { selected: index, points, frame } = figure;
  const key = event.key.toLowerCase();
  if (key === "a" || key === "enter") {
    const [left, top] =
      index === undefined ? [frame.width / 2, frame.height / 2] : frame.toPixels(points[index]);
    addPoint(figure, frame.place(left + 20, top), index === undefined ? brush : points[index].label);
    figure.select(figure.points.length - 1);
    return true;
  }
  if (index === undefined) return false;
  const to = nudge(event, points[index], frame);
  if (to) movePoint(figure, index, to, `keys ${index}`);
  else if (key === "l") relabelPoint(figure, index);
  else if (key === "delete" || key === "backspace") {
    deletePoint(figure, index);
    if (points.length > 1) figure.select(Math.min(index, points.length - 2));
  } else return false;
  return true;
}

/** Acts on a key pressed on the plot, and says whether it had a use. */
export function pressKey(event: KeyboardEvent, figure: Figure, brush: Label): boolean {
  if (isShortcut(event)) return false;
  if (look(event, figure)) return true;
  const visited = figure.points.length > 0 ? pointToVisit(event, figure) : undefined;
  if (visited === undefined) return !figure.settings.readonly && edit(event, figure, brush);
  figure.select(visited);
  bringIntoView(figure, figure.points[visited]);
  return true;
}
