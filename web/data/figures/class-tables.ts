import { sum } from "d3-array";
import { html } from "lit";
import { scroller } from "../../src/theme/fields.ts";
import { properties } from "../../src/theme/properties.ts";
import { dataTable, plainRow } from "../../src/views/shared/parts.ts";
import { percent, whole } from "../common/text.ts";
import type { ClassReport } from "../worker/evaluate.ts";

export function confusionMatrix({ classes, model: { confusion } }: ClassReport) {
  const row = (counts: readonly number[], actual: number) => {
    const total = sum(counts);
    const cell = (count: number, predicted: number) =>
      html`<td class=${count === 0 ? "none" : predicted === actual ? "" : "wrong"} ${properties({ "--heat": count && Math.sqrt(count / total) })}>${whole(count)}</td>`;
    return html`<tr><th scope="row">${classes[actual]}</th>${counts.map(cell)}</tr>`;
  };
  return scroller(
    "Confusion matrix",
    html`<table class="heat confusion ${classes.length > 8 ? "dense" : ""}">
      <thead>
        <tr>
          <td></td>
          <th scope="colgroup" colspan=${classes.length} class="axis">predicted</th>
        </tr>
        <tr>
          <th scope="col" class="axis">true</th>
          ${classes.map((label) => html`<th scope="col">${label}</th>`)}
        </tr>
      </thead>
      <tbody>${confusion.map(row)}</tbody>
    </table>`,
  );
}

export const classTable = ({ classes, model: { precision, recall, confusion } }: ClassReport) =>
  dataTable(
    "Each class",
    ["class", "precision", "recall", "rows"],
    classes.map((label, k) =>
      plainRow(label, [percent(precision[k]), percent(recall[k]), whole(sum(confusion[k]))]),
    ),
  );
