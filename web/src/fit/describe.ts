import type { Role } from "widemargin";
import { isRegression, type Settings } from "../settings/table.ts";
import { formatCount, formatNumber } from "../text/format.ts";
import { type Symbols, symbolsOf } from "../text/notation.ts";
import type { Fit } from "./fit.ts";
import { hasWidth, isAtBound } from "./readings.ts";

type RoleNames = Readonly<Record<Role, string>>;

const classRoles: RoleNames = {
  outside: "clear of the street",
  "on-margin": "on the margin",
  inside: "inside the street",
  misclassified: "misclassified",
};

/** What each task calls a point's role, and its value in `Row`. */
export const vocabulary: Readonly<
  Record<Fit["task"], { roles: RoleNames; value(symbols: Symbols): string }>
> = {
  "two-class": { roles: classRoles, value: ({ t }) => `${t}·f` },
  "multi-class": { roles: classRoles, value: ({ t }) => `least ${t}·f` },
  regression: {
    roles: {
      ...classRoles,
      outside: "inside the tube",
      "on-margin": "on the tube’s edge",
      inside: "outside the tube",
    },
    value: () => "y − f",
  },
  "one-class": {
    roles: {
      ...classRoles,
      outside: "inside the region",
      "on-margin": "on the boundary",
      inside: "left outside",
    },
    value: () => "f",
  },
};

/** The axes' titles, or else the letters that the formulas use. */
export function axisNames(settings: Settings): Record<"x" | "y", string> {
  const [x, y] = isRegression(settings) ? ["x", "y"] : ["x₁", "x₂"];
  return { x: settings.xLabel || x, y: settings.yLabel || y };
}

/** Why w = 0. Completes "because …". */
export function whyFlat({ task, settings }: Fit): string {
  const cut = settings.kernel === "linear" ? "no line" : "no plane in this kernel’s feature space";
  return task === "one-class"
    ? `${cut} parts these points from the origin`
    : `${cut} does better than a guess`;
}

export function describeFit(fit: Fit): string {
  const support = formatCount(fit.model.support.length, "support vector");
  if (fit.task === "regression" || fit.task === "one-class") return `${support}.`;
  const wrong = fit.rows.filter((row) => row.role === "misclassified").length;
  const width = hasWidth(fit) ? ` The street is ${formatNumber(fit.summary.width)} wide.` : "";
  return `${support}, ${wrong} misclassified.${width}`;
}

export function describeRow({ rows, task }: Fit, index: number, settings: Settings): string {
  const { role, alpha } = rows[index];
  return `${vocabulary[task].roles[role]}, ${symbolsOf(settings).a} = ${formatNumber(alpha)}`;
}

/** Why a point has the multiplier that it has, where C is the bound. */
export function explainMultiplier({ rows, settings, task }: Fit, index: number): string | undefined {
  if (task !== "two-class" || settings.estimator !== "svc") return undefined;
  const { alpha } = rows[index];
  if (alpha === 0) return "It does not push, so it adds nothing to f.";
  if (isAtBound(alpha, settings.c)) return "It pushes on the street as hard as C allows.";
  return "It pushes on the street just hard enough to stay on the margin.";
}
