import { css, html } from "lit";
import { startingFrame } from "../figure/extent.ts";
import type { Figure } from "../figure/figure.ts";
import type { TwoClassFit } from "../fit/fit.ts";
import { cleanWeights, withoutNoise } from "../fit/noise.ts";
import type { Position } from "../geometry/plane.ts";
import { fieldLayer } from "../layers/field.ts";
import { linksLayer } from "../layers/links.ts";
import { pointsLayer } from "../layers/points.ts";
import { projectionLayer } from "../layers/projection.ts";
import { ringsLayer } from "../layers/rings.ts";
import { formatLabel, formatNumber } from "../text/format.ts";
import { equation, m, math, signed } from "../text/math.ts";
import { scoreStrip } from "./probe/scores.ts";
import { sharesOf, sharesTable } from "./probe/shares.ts";
import { unlessDirected, unlessTwoClasses } from "./shared/obstacles.ts";
import { classTag } from "./shared/parts.ts";
import type { ViewDefinition } from "./shared/view.ts";

/** More spokes than this would hide the points. */
const MAX_SPOKES = 60;

function placeOf({ settings }: Figure): Position {
  if (settings.probe) return { x: settings.probe[0], y: settings.probe[1] };
  const frame = startingFrame(settings);
  return frame.place(0.75 * frame.width, frame.height / 6);
}

function read({ model }: TwoClassFit, { x, y }: Position) {
  return { f: withoutNoise(model.decisionFunction([[x, y]])[0]), label: model.predict([[x, y]])[0] };
}

const isLinear = (fit: TwoClassFit) => fit.settings.kernel === "linear";

export const probe: ViewDefinition = {
  title: "Probe",
  styles: css`
    .probe-bar { width: 44px; height: 16px; margin-left: 4px; vertical-align: -3px; }
  `,
  open(figure) {
    let strip: ReturnType<typeof scoreStrip>;

    const move = (to: Position) => {
      figure.set({ probe: [to.x, to.y] });
      if (figure.fit?.task !== "two-class") return;
      const { f, label } = read(figure.fit, to);
      figure.announce(
        `f(u) is ${formatNumber(f)}, so u is given class ${formatLabel(label, figure.classes)}.`,
      );
    };

    return {
      obstacle: (fit) => unlessTwoClasses(fit) ?? unlessDirected(fit, "every new point gets the same score"),
      update(fit: TwoClassFit) {
        strip = scoreStrip(figure, fit);
      },
      caption: (fit: TwoClassFit) =>
        isLinear(fit)
          ? html`Move the new point ${math`*u`}: its class depends only on how far it lies along ${math`*w`}.`
          : html`Move the new point ${math`*u`}: each support vector votes for its own class, in proportion to its multiplier and to the kernel between them.`,

      formula(fit: TwoClassFit) {
        const u = placeOf(figure);
        const { f } = read(fit, u);
        const b = withoutNoise(fit.model.intercept);
        const [w1, w2] = isLinear(fit) ? cleanWeights(fit.model.coef, fit) : [];
        const [rule, numbers] = isLinear(fit)
          ? [m`*w·*u`, m`(${w1}, ${w2})·(${u.x}, ${u.y})`]
          : [m`Σ_i a_i t_i k(*x_i, *u)`, m`${f - b}`];
        return html`${equation(m`f(*u) = ${rule} + b`)} ${equation(m`= ${numbers} ${signed(b)}`, m`= ${f}`)}`;
      },

      panel(fit: TwoClassFit) {
        const u = placeOf(figure);
        const { f, label } = read(fit, u);
        const side = f === 0 ? "=" : f > 0 ? ">" : "<";
        return html`<div class="stack">
          <p class="verdict">
            ${math`f(*u) ${side} 0`}, so ${math`*u`} is ${f === 0 ? "on the boundary" : html`given class ${classTag(figure, label)}`}.
            ${f !== 0 && Math.abs(f) < 1 ? "It is in the street." : ""}
          </p>
          ${isLinear(fit) ? strip(f) : sharesTable(figure, fit, sharesOf(fit, u), f)}
          <p class="note">${math`f`} is a score, not a probability: it is 0 on the boundary and ±1 on the margins.</p>
        </div>`;
      },

      layers(fit: TwoClassFit) {
        const u = placeOf(figure);
        if (isLinear(fit)) return [fieldLayer(fit), pointsLayer, ringsLayer(fit), projectionLayer(fit, u)];
        const links = sharesOf(fit, u)
          .slice(0, MAX_SPOKES)
          .map(({ index, strength }) => ({ point: fit.points[index], strength }));
        return [fieldLayer(fit), linksLayer(u, links), pointsLayer, ringsLayer(fit)];
      },

      handles: () => [{ ...placeOf(figure), label: "The new point u", symbol: "u", move }],
      click: { effect: "move u", act: move },
    };
  },
};
