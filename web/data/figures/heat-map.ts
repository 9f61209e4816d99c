import { html } from "lit";
import { formatFixed } from "../../src/text/format.ts";
import { scroller } from "../../src/theme/fields.ts";
import { properties } from "../../src/theme/properties.ts";
import type { Cell, Grid, Task } from "../common/types.ts";

const power = (value: number) =>
  html`2<span class="visually-hidden"> to the </span><sup>${formatFixed(Math.log2(value), 0)}</sup>`;

function scoreText(score: number, task: Task): string {
  if (Number.isNaN(score)) return "failed";
  if (task === "regression") return score < 0 ? "< 0" : formatFixed(score, 3).replace(/^0/, "");
  return score === 1 ? "100" : formatFixed(100 * score, 1);
}

/** A real table, with a row for each γ. Shades follow rank, since the good cells differ by very little. */
export function heatMap(grid: Grid, cells: readonly Cell[], best: Cell | undefined, task: Task) {
  const scores = cells.map(({ score }) => score).filter(Number.isFinite);
  const heatOf = (score: number) =>
    (scores.filter((other) => other < score).length / scores.length || 0) ** 2;
  const cell = (C: number, gamma: number | undefined) => {
    const here = (other?: Cell) => other?.C === C && other.gamma === gamma;
    const found = cells.find(here);
    if (!found) return html`<td class="empty"></td>`;
    return html`<td class=${here(best) ? "best" : ""} ${properties({ "--heat": heatOf(found.score) })}>
      ${scoreText(found.score, task)}${here(best) ? html`<span class="visually-hidden">, the best</span>` : ""}
    </td>`;
  };
  const gammas = grid.gamma?.toReversed() ?? [undefined];
  return scroller(
    "Scores of the search",
    html`<table class="heat heat-map">
    <thead>
      <tr>
        <td></td>
        <th scope="colgroup" colspan=${grid.C.length} class="axis"><i>C</i></th>
      </tr>
      <tr>
        ${grid.gamma ? html`<th scope="col" class="axis"><i>γ</i></th>` : html`<td></td>`}
        ${grid.C.map((C) => html`<th scope="col">${power(C)}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${gammas.map(
        (gamma) =>
          html`<tr>${gamma ? html`<th scope="row">${power(gamma)}</th>` : html`<td class="blank"></td>`}${grid.C.map((C) => cell(C, gamma))}</tr>`,
      )}
    </tbody>
  </table>`,
  );
}
