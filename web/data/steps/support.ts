import { html, nothing } from "lit";
import { formatCount } from "../../src/text/format.ts";
import { select } from "../../src/theme/fields.ts";
import { amount, dateOf, percent, whole } from "../common/text.ts";
import { slicePlot } from "../figures/slice-plot.ts";
import { cellTable, figure } from "../parts/parts.ts";
import { notice } from "../parts/remedies.ts";
import type { Result } from "../state/session.ts";
import type { Slice, Slicer } from "../state/slicer.ts";

function caption({ card, sizes, report }: Result, { scatter, axes }: Slice) {
  const others = card.columns - axes.length;
  const shown =
    scatter.points.length < sizes.train
      ? `${whole(scatter.points.length)} of the training rows`
      : "the training rows";
  const lines =
    report.task === "classification" && report.classes.length === 2
      ? " The solid line is the boundary, and the dashed lines are the margins."
      : "";
  if (others === 0) return `This is the whole model, with ${shown}.${lines}`;
  return html`<strong>This is one slice through ${whole(card.columns)} dimensions.</strong> The other features are held at
    typical values: a number at its median, text at its commonest category. The points are ${shown}, which lie off
    the slice, so one may seem misplaced and still be predicted well.${lines}`;
}

export function sliceFigure(slicer: Slicer, result: Result) {
  const { slice } = slicer;
  if (!slice) return nothing;
  const features = slice.scatter.features.map(({ name }, place) => [place, name] as const);
  const isSlice = result.card.columns > slice.axes.length;
  const surface = result.report.task === "classification" ? "decision surface" : "fitted function";
  const pickers = slice.places.map((place, axis) =>
    select(["Across", "Up"][axis], features, place, (chosen) => slicer.choose(axis, chosen)),
  );
  return figure(
    isSlice ? `A slice of the ${surface}` : `The ${surface}`,
    html`${features.length > 1 ? html`<div class="row fields inline">${pickers}</div>` : nothing}
    ${slice.surface?.problem ? notice("The slice could not be drawn.", slice.surface.problem) : slicePlot(slice, result)}`,
    caption(result, slice),
    "wide",
  );
}

export function supportTable({ support, card, sizes, selection, options }: Result) {
  if (!support) return nothing;
  const { table, choices } = selection;
  const weighed = support.rows.some(({ coefficient }) => coefficient !== undefined);
  const where =
    choices.task === "classification"
      ? "on the margins, between them or on the wrong side"
      : "on the edge of the ε band or outside it";
  const cells = {
    names: [
      table.format === "csv" ? "line" : "row",
      table.columns[choices.target].name,
      ...(weighed ? ["dual coefficient"] : []),
      ...support.features.map(({ name }) => name),
    ],
    rows: support.rows.map(({ line, y, coefficient, values }) => [
      String(line),
      String(y),
      ...(coefficient === undefined ? [] : [amount(coefficient)]),
      ...values.map((value, at) =>
        Number.isNaN(value) ? "" : support.features[at].isDate ? dateOf(value) : String(value),
      ),
    ]),
  };
  return html`<div class="stack">
    <h3>Support vectors</h3>
    <p class="reading">
      The model rests on <strong>${formatCount(card.supportVectors, "support vector")}</strong>,
      ${percent(card.supportVectors / sizes.train)} of the ${whole(sizes.train)} rows that it was fitted to. They are ${card.supportVectors >= 0.9 * (options.maxSupportVectors ?? Infinity) ? "a budget of rows, weighed to fit all the others" : `the rows ${where}`}.
    </p>
    <details class="support">
      <summary>List ${support.rows.length < card.supportVectors ? `the first ${support.rows.length}; the saved model holds them all` : "them"}</summary>
      ${cellTable("Support vectors", cells)}
    </details>
  </div>`;
}
