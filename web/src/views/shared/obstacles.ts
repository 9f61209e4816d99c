import { html } from "lit";
import { whyFlat } from "../../fit/describe.ts";
import type { Fit } from "../../fit/fit.ts";
import { samples } from "../../samples/index.ts";
import { formatCount } from "../../text/format.ts";
import { math } from "../../text/math.ts";
import type { Content, Obstacle, Offer } from "./view.ts";

export const softMargin: Offer = { label: "Use a soft margin", settings: { c: 1 } };
const separableSample: Offer = {
  label: "Load separable points",
  settings: { sample: "separable", estimator: "svc", kernel: "linear" },
};

/** A read-only figure keeps its author's points, so it makes no offer of others. */
export const obstacle = ({ settings }: Fit, reason: Content, ...offers: Offer[]): Obstacle => ({
  reason,
  offers: offers.filter((offer) => !settings.readonly || !(offer.settings.sample ?? offer.settings.count)),
});

export function unlessTwoClasses(fit: Fit): Obstacle | undefined {
  if (fit.task === "two-class") return undefined;
  const present = {
    "multi-class": "More classes are handled by one such street for each pair.",
    regression: "A regression has no classes.",
    "one-class": "This model knows only one.",
  }[fit.task];
  const labelled = new Set(fit.points.map((point) => point.label)).size === 2;
  return obstacle(
    fit,
    `This view is about the street between two classes. ${present}`,
    labelled ? { label: "Classify these points", settings: { estimator: "svc" } } : separableSample,
  );
}

export function unlessLinear({ settings }: Fit, reason: Content): Obstacle | undefined {
  if (settings.kernel === "linear") return undefined;
  return { reason, offers: [{ label: "Use the linear kernel", settings: { kernel: "linear" } }] };
}

/** `loss` says what the view lacks when w = 0. */
export function unlessDirected(fit: Fit, loss: string): Obstacle | undefined {
  if (!fit.summary.flat) return undefined;
  return obstacle(fit, html`Here ${math`*w = 0`}, because ${whyFlat(fit)}, so ${loss}.`, separableSample);
}

export function unlessPosedWithC({ settings }: Fit): Obstacle | undefined {
  if (settings.estimator === "svc") return undefined;
  return {
    reason: "This view follows the problem as it is posed with C. With ν it has other constraints.",
    offers: [{ label: "Classify with C", settings: { estimator: "svc" } }],
  };
}

/** `why` says what goes wrong with more points than `most`. */
export function unlessAtMost(fit: Fit, most: number, why: string): Obstacle | undefined {
  const { points, settings } = fit;
  if (points.length <= most) return undefined;
  const count = Math.min(samples[settings.sample].count ?? 0, most);
  return obstacle(
    fit,
    `${why} This view takes up to ${formatCount(most, "point")}, and there are ${points.length.toLocaleString("en")}.`,
    count === 0 || settings.points
      ? { ...separableSample, label: "Load a small sample" }
      : { label: `Draw ${count} points`, settings: { count } },
  );
}
