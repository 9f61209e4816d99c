import { html, nothing } from "lit";
import { vocabulary } from "../../fit/describe.ts";
import type { Fit } from "../../fit/fit.ts";
import { hasSlack, hasWidth } from "../../fit/readings.ts";
import { type RingRole, ringIcon, ringRole } from "../../layers/rings.ts";
import { MAX_WHISKERS, withWhiskers } from "../../layers/slack.ts";
import { formatCount } from "../../text/format.ts";
import { math } from "../../text/math.ts";

const lineIcon = (path: string, color: string, width: number, dashes = "") =>
  html`<svg viewBox="0 0 20 20" aria-hidden="true">
    <path d=${path} fill="none" stroke="var(--${color})" stroke-width=${width} stroke-dasharray=${dashes} />
  </svg>`;

const lineNames = {
  "two-class": [html`the boundary, ${math`f = 0`}`, html`the margins, ${math`f = ±1`}`],
  "multi-class": ["boundaries; any gap between is a tied vote", "each class’s nearest margin"],
  regression: [html`the prediction, ${math`f`}`, html`the tube, ${math`f ± ε`}`],
  "one-class": [html`the boundary, ${math`f = 0`}`],
};

/** The key to the plot, with how many support vectors have each role. */
export function renderLegend(fit: Fit) {
  const { task, rows } = fit;
  const support = rows.filter((row) => row.alpha > 0);
  const whiskers = withWhiskers(fit).length;
  // With w = 0 there is no boundary and no margin to name.
  const flat = task !== "regression" && fit.summary.flat;
  const classified = task === "two-class" || task === "multi-class";
  // Slack is explained once there is some to see.
  const roles: RingRole[] = ["on-margin"];
  if (rows.some(hasSlack)) roles.push("inside");
  if (rows.some(hasSlack) && classified) roles.push("misclassified");
  const [boundary, margins] = lineNames[task];
  const margin =
    task === "two-class" && fit.settings.kernel === "linear" && hasWidth(fit)
      ? html`<b>${math`1/‖*w‖ = ${fit.summary.width / 2}`} away</b>`
      : nothing;
  const entry = (role: RingRole) => {
    const count = support.filter((row) => ringRole(row.role) === role).length;
    return html`<li class=${count ? "" : "none"}>${ringIcon(role)} ${vocabulary[task].roles[role]} <b>${count}</b></li>`;
  };
  return html`<div>
    <p class="street-title">${formatCount(support.length, "support vector")} <span>of ${formatCount(rows.length, "point")}</span></p>
    <ul class="street-legend" ?hidden=${flat}>${roles.map(entry)}</ul>
    <ul class="street-legend" ?hidden=${flat}>
      <li>${lineIcon("M0 10H20", "ink", 2)} <span>${boundary}</span></li>
      ${margins ? html`<li>${lineIcon("M0 10H20", "class-1", 1.5, "5 2.5")} <span>${margins}</span> ${margin}</li>` : nothing}
      <li ?hidden=${whiskers === 0}>
        ${lineIcon("M4 16 16 4", "class-1", 1.5)}
        <span>slack ${math`ξ`}${whiskers > MAX_WHISKERS ? ", for the point under the pointer" : ": how far a point falls short"}</span>
      </li>
    </ul>
  </div>`;
}
