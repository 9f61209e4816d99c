import { css, html } from "lit";
import type { Figure } from "../figure/figure.ts";
import type { TwoClassFit } from "../fit/fit.ts";
import { withoutNoise } from "../fit/noise.ts";
import { advance, dotProduct, type Position } from "../geometry/plane.ts";
import type { Point } from "../geometry/points.ts";
import { fieldLayer } from "../layers/field.ts";
import { pointsLayer } from "../layers/points.ts";
import { ringsLayer } from "../layers/rings.ts";
import { unseenLayer } from "../layers/unseen.ts";
import type { Settings } from "../settings/table.ts";
import { SCALES } from "../settings/views.ts";
import { formatFixed } from "../text/format.ts";
import { math } from "../text/math.ts";
import { type Attempt, attemptOf, endsOf, isSoft, missedBy, percentOf } from "./challenge/attempt.ts";
import { attemptLayer } from "./challenge/layer.ts";
import { FOUND_PERCENT, rulesOf } from "./challenge/rules.ts";
import { unlessDirected, unlessLinear, unlessPosedWithC, unlessTwoClasses } from "./shared/obstacles.ts";
import { dataTable, dial, plainRow, toggle } from "./shared/parts.ts";
import { mistakesOf, unseenOnShow, unseenToggle } from "./shared/unseen.ts";
import type { Handle, ViewDefinition } from "./shared/view.ts";

function unseenTable(attempt: Attempt, fit: TwoClassFit, unseen: readonly Point[]) {
  if (unseen.length === 0) return undefined;
  const row = (name: string, { length }: readonly Point[]) =>
    plainRow(name, [length, `${formatFixed((100 * length) / unseen.length, 1)}%`]);
  return dataTable(
    "Mistakes on unseen points",
    [`On ${unseen.length} unseen points`, "Wrong", "Error"],
    [
      row("Your line (the crosses)", missedBy(attempt, fit, unseen)),
      row(`The ${rulesOf(fit).best}`, mistakesOf(fit.model, unseen)),
    ],
  );
}

function rescaling(figure: Figure) {
  const { rescale } = figure.settings;
  const change = (position: number) => figure.set({ rescale: SCALES[position] });
  return html`<div class="dials">
      ${dial({ label: "Rescale w and b", value: SCALES.indexOf(rescale), range: [0, SCALES.length - 1], text: `× ${rescale}`, change })}
    </div>
    <p class="note">
      Rescaling changes every number in ${math`f`} and moves nothing. So we are free to fix
      ${math`f = ±1`} on the street’s edges, and the width is then ${math`2/‖*w‖`}.
    </p>`;
}

const softNote = html`<p class="note">
  Red is the cost of slack: each whisker’s length, as a share of half the street’s width, times ${math`C`}. The rest is the cost of narrowness.
</p>`;

export const challenge: ViewDefinition = {
  title: "Challenge",
  styles: css`
    .challenge-yours { fill: var(--accent); }
    .challenge-best { fill: var(--ink); }
    /* Paler, so that it stands apart in grey too. */
    .challenge-slack { fill: var(--danger); fill-opacity: 0.45; }
    .challenge-verdict { min-height: 3em; }
  `,
  open(figure) {
    const attemptAt = (fit: TwoClassFit) => attemptOf(fit, figure.settings);
    const change = (changes: Partial<Settings>) => {
      figure.set(changes);
      const { fit } = figure;
      if (fit?.task === "two-class") figure.announce(rulesOf(fit).verdict(attemptAt(fit), fit));
    };
    const moveEnd = (end: number, to: Position) => {
      const [first, second] = endsOf(figure.settings).with(end, to);
      if (first.x !== second.x || first.y !== second.y)
        change({ line: [first.x, first.y, second.x, second.y] });
    };
    const edgeHandle = ({ normal, offset, margin }: Attempt): Handle => {
      const [first, second] = endsOf(figure.settings);
      const move = (to: Position) => {
        const streetWidth = Number(
          withoutNoise(2 * Math.abs(dotProduct(to, normal) - offset), margin).toPrecision(3),
        );
        if (streetWidth > 0) change({ streetWidth });
      };
      // Clear of the labels on the edges, which are near the middle.
      const along = advance(first, advance(second, first, -1), 0.25);
      return { ...advance(along, normal, margin), label: "The edge of your street", symbol: "↔", move };
    };

    return {
      obstacle: (fit: TwoClassFit) =>
        unlessTwoClasses(fit) ??
        unlessLinear(
          fit,
          "The challenge is to draw a straight line, and this kernel’s boundary is curved.",
        ) ??
        unlessDirected(fit, "there is no street to find") ??
        (isSoft(fit) ? unlessPosedWithC(fit) : undefined),
      concealed: () => !figure.settings.reveal,
      check(fit: TwoClassFit) {
        const { line, streetWidth, reveal } = figure.settings;
        if (!line && !streetWidth) return undefined;
        const attempt = attemptAt(fit);
        const percent = percentOf(attempt, fit);
        const answers = {
          line: endsOf(figure.settings).flatMap(({ x, y }) => [x, y]),
          ...(isSoft(fit) && { width: 2 * attempt.margin }),
          revealed: reveal,
        };
        return { solved: percent >= FOUND_PERCENT, score: percent / 100, answers };
      },
      caption: (fit: TwoClassFit) => rulesOf(fit).caption,
      formula: (fit: TwoClassFit) => rulesOf(fit).formula(attemptAt(fit), fit, figure),

      panel(fit: TwoClassFit) {
        const [attempt, rules] = [attemptAt(fit), rulesOf(fit)];
        const { reveal } = figure.settings;
        return html`<div class="stack">
          ${rules.chart(attempt, fit)}
          <p class="verdict challenge-verdict">${rules.verdict(attempt, fit)}</p>
          <div class="row">
            ${toggle(`Reveal the ${rules.best} street`, reveal, () => figure.set({ reveal: !reveal }))} ${unseenToggle(figure, fit)}
          </div>
          ${unseenTable(attempt, fit, unseenOnShow(figure, fit)) ?? (isSoft(fit) ? softNote : rescaling(figure))}
        </div>`;
      },

      layers(fit: TwoClassFit) {
        const { reveal, rescale } = figure.settings;
        const [attempt, unseen] = [attemptAt(fit), unseenOnShow(figure, fit)];
        const own = [
          unseenLayer(unseen, missedBy(attempt, fit, unseen)),
          attemptLayer(fit, attempt, isSoft(fit) ? 1 : rescale),
        ];
        return reveal ? [...own, fieldLayer(fit), pointsLayer, ringsLayer(fit)] : [...own, pointsLayer];
      },

      handles: (fit: TwoClassFit) => [
        ...endsOf(figure.settings).map((place, end) => ({
          ...place,
          label: `${end === 0 ? "First" : "Second"} end of your line`,
          move: (to: Position) => moveEnd(end, to),
        })),
        ...(isSoft(fit) ? [edgeHandle(attemptAt(fit))] : []),
      ],

      click: {
        effect: "move the nearer end",
        act(at) {
          const [first, second] = endsOf(figure.settings).map(({ x, y }) => Math.hypot(x - at.x, y - at.y));
          moveEnd(first <= second ? 0 : 1, at);
        },
      },
    };
  },
};
