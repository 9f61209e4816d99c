import { html, svg } from "lit";
import type { Role } from "widemargin";
import { circle } from "../drawing/paths.ts";
import type { Glyph } from "../drawing/surface.ts";
import { vocabulary } from "../fit/describe.ts";
import type { Fit } from "../fit/fit.ts";
import { type Layer, radiusIn } from "../plot/scene.ts";
import { CROWD } from "./points.ts";

/** Roles differ in line as well as in colour. `sizes` are the radii of the ring's circles. */
const rings = {
  "on-margin": { color: "ink", dashes: 0, sizes: [1] },
  inside: { color: "ink", dashes: 8, sizes: [1] },
  misclassified: { color: "danger", dashes: 0, sizes: [0.94, 1.24] },
} as const;

export type RingRole = keyof typeof rings;

/** A support vector is never outside its margin by more than rounding. */
export const ringRole = (role: Role): RingRole => (role === "outside" ? "on-margin" : role);

function dashPattern(dashes: number, radius: number): number[] {
  const period = (2 * Math.PI * radius) / dashes;
  return dashes ? [0.58 * period, 0.42 * period] : [];
}

export function ringIcon(role: RingRole) {
  const { color, dashes, sizes } = rings[role];
  return html`<svg class="ring" viewBox="-10 -10 20 20" aria-hidden="true" fill="none" stroke="var(--${color})" stroke-width="1.3">
    ${sizes.map((size) => svg`<circle r=${7.4 * size} stroke-dasharray=${dashPattern(dashes, 7.4).join(" ")} />`)}
  </svg>`;
}

/** Among thousands of tiny points, a few rings must still be seen. */
const LEAST_RADIUS = 6;

/** Rings follow a > 0, not the position: a point can lie on the margin and carry no weight. */
export const ringsLayer =
  (fit: Fit, isSolution = true): Layer =>
  (scene) => {
    const { surface, frame, palette, figure } = scene;
    const crowded = fit.model.support.length >= CROWD;
    const radius = Math.max(1.85 * radiusIn(scene), crowded ? 0 : LEAST_RADIUS);
    const pen = { width: Math.min(radius / (crowded ? 7 : 4), 1.5), opacity: crowded ? 0.45 : 1 };
    const glyphOf = ({ color, dashes, sizes }: (typeof rings)[RingRole]): Glyph => ({
      reach: 1.4 * radius,
      parts: sizes.map((size) => [
        circle([0, 0], size * radius),
        { ...pen, stroke: palette[color], dashes: dashPattern(dashes, radius) },
      ]),
    });
    const glyphs = Object.fromEntries(Object.entries(rings).map(([role, ring]) => [role, glyphOf(ring)]));
    for (const [role, { parts }] of scene.key ? Object.entries(glyphs) : []) {
      const { length } = fit.rows.filter((row) => row.alpha !== 0 && ringRole(row.role) === role);
      const name = isSolution
        ? `support vector, ${vocabulary[fit.task].roles[role as Role]}`
        : "multiplier is not 0";
      if (length > 0) scene.key?.set(`${name} (${length})`, parts);
    }
    // A dragged point takes its ring along, even while its fit is a step behind.
    const points = figure.points.length === fit.points.length ? figure.points : fit.points;
    surface.stamps(
      fit.rows.flatMap(({ alpha, role }, index) =>
        alpha === 0 ? [] : { glyph: glyphs[ringRole(role)], at: frame.toPixels(points[index]) },
      ),
    );
  };
