import type { Fit } from "../fit/fit.ts";
import type { Frame } from "../geometry/frame.ts";
import type { Label } from "../geometry/points.ts";
import { type Evaluate, Lattice } from "../plot/lattice.ts";
import { type Region, regionsOf, SMOOTH_CELL, twoClassRegions } from "../plot/regions.ts";
import { type Layer, lineSample, type Scene } from "../plot/scene.ts";
import { tubeLayer } from "./tube.ts";

/** Each level adds its tint to those below, so the street is the palest part. */
const TINTS = [0.05, 0.1, 0.04, 0.04];

function drawRegions({ surface, palette, figure, key }: Scene, regions: readonly Region[]): void {
  const boundary = { stroke: palette.ink, width: 2 };
  key?.set("the boundary, f = 0", lineSample(boundary));
  const colorOf = ({ label }: Region) => palette.classes[label === undefined ? 1 : figure.classIndex(label)];
  for (const region of regions) {
    for (const [depth, { path }] of region.levels.entries())
      surface.path(path, { fill: colorOf(region), opacity: TINTS[depth] });
  }
  for (const region of regions.filter(({ label }) => label !== undefined)) {
    const margin = { stroke: colorOf(region), width: 1.25, dashes: [6, 4] };
    surface.path(region.levels[1].path, margin);
    key?.set("the margins, f = ±1", lineSample(margin));
  }
  // Two classes have one boundary between them.
  for (const { levels } of regions.length === 2 ? regions.slice(1) : regions) {
    surface.path(levels[0].path, boundary);
  }
}

/** The model's shaded field, with the contours f = −1, 0 and +1; for regression, its curve and tube. */
export function fieldLayer(fit: Fit): Layer {
  if (fit.task === "regression") return tubeLayer(fit);
  // With w = 0 there are no lines to name.
  return (scene) =>
    drawRegions(fit.summary.flat ? { ...scene, key: undefined } : scene, regionsOf(fit, scene));
}

/** The street of any function of the plane. `labels` are the negative class and the positive one. */
export function functionLayer(evaluate: Evaluate, labels: readonly Label[]): Layer {
  let known: { frame: Frame; regions: Region[] } | undefined;
  return (scene) => {
    const { frame } = scene;
    if (known?.frame !== frame)
      known = { frame, regions: twoClassRegions(evaluate, labels, new Lattice(frame, SMOOTH_CELL)) };
    drawRegions(scene, known.regions);
  };
}
