import { html } from "lit";
import { properties } from "../../src/theme/properties.ts";
import type { Content } from "../parts/parts.ts";
import type { Weighed } from "../worker/explain.ts";

/** A real table, whose bars are as long as their values, up to `longest`. With `signed`, they start in the middle. */
export const bars = (
  headings: readonly Content[],
  items: readonly Weighed[],
  longest: number,
  text: (item: Weighed) => string,
  signed = false,
) =>
  html`<table class="bars ${signed ? "signed" : ""}">
    <thead>
      <tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr>
    </thead>
    <tbody>
      ${items.map(
        (item) => html`<tr>
          <th scope="row">${item.name}</th>
          <td ${properties({ "--share": longest > 0 ? (signed ? item.value : Math.max(item.value, 0)) / longest : 0 })}>${text(item)}</td>
        </tr>`,
      )}
    </tbody>
  </table>`;
