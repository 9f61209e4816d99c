import { polygon, polyline } from "../drawing/paths.ts";
import type { RegressionFit } from "../fit/fit.ts";
import { clamp, type Pixel } from "../geometry/plane.ts";
import { type Layer, lineSample } from "../plot/scene.ts";

const STEP = 2;

/** The regression curve, inside its tube of ±ε. */
export const tubeLayer =
  ({ model }: RegressionFit): Layer =>
  ({ surface, frame, palette, key }) => {
    const lefts = Array.from({ length: Math.ceil(frame.width / STEP) + 5 }, (_, i) => (i - 2) * STEP);
    const f = model.decisionFunction(lefts.map((left) => [frame.toData(left, 0).x]));
    // Far off the plot, a dashed line would take long to draw.
    const top = (y: number) => clamp(frame.top(y), -4 * frame.height, 5 * frame.height);
    const curve = (offset: number) => lefts.map((left, i): Pixel => [left, top(f[i] + offset)]);
    const { epsilon = 0 } = model.params;
    const tube = polygon([...curve(epsilon), ...curve(-epsilon).reverse()]);
    surface.path(tube, { fill: palette.classes[1], opacity: 0.13 });
    const edge = { stroke: palette.classes[1], width: 1.25, dashes: [6, 4] };
    const middle = { stroke: palette.ink, width: 2 };
    surface.path(tube, edge);
    surface.path(polyline(curve(0)), middle);
    key?.set("the prediction, f", lineSample(middle)).set("the tube, f ± ε", lineSample(edge));
  };
