import type { Range } from "../geometry/plane.ts";
import { isCoordinate, MAX_POINTS } from "../geometry/points.ts";
import { sampleNames, samples } from "../samples/index.ts";
import { notations } from "../text/notation.ts";
import * as kind from "./kinds.ts";
import { labelsSetting, pointsSetting } from "./points.ts";
import { viewNames, viewSettings } from "./views.ts";

export const estimators = {
  svc: "Classify (C)",
  "nu-svc": "Classify (ν)",
  svr: "Regression (ε)",
  "nu-svr": "Regression (ν)",
  "one-class": "One class",
};
export const kernels = { linear: "Linear", poly: "Polynomial", rbf: "RBF", sigmoid: "Sigmoid" };
const keys = <T extends object>(object: T) => Object.keys(object) as (keyof T)[];

/** Buttons that `controls` can name beside the settings. */
export const actionNames = ["support-only", "outlier"] as const;

const finite = (value: number) => value < Infinity;
const isRange = (low: number, high: number) => low < high && isCoordinate(low) && isCoordinate(high);
const range = kind.numbers<Range>(2, "two numbers, the lower first, such as “-1 5”", ([low, high]) =>
  isRange(low, high),
);

/** The settings that have a control, in the order that they appear. */
const controlled = {
  sample: kind.choice("separable", sampleNames),
  estimator: kind.choice("svc", keys(estimators)),
  kernel: kind.choice("linear", keys(kernels)),
  c: kind.number(1, "a number above 0, or Infinity for a hard margin", (c) => c > 0),
  nu: kind.number(0.5, "a number above 0 and at most 1", (nu) => nu > 0 && nu <= 1),
  epsilon: kind.number(0.1, "a number, 0 or more", (epsilon) => epsilon >= 0 && finite(epsilon)),
  gamma: kind.number(1, "a number above 0", (gamma) => gamma > 0 && finite(gamma)),
  degree: kind.integer(3, 1, 10),
  coef0: kind.number(0, "a number", finite),
  /** How many points a generated sample has; its usual number if unset. */
  count: kind.optional(kind.integer(2, 2, MAX_POINTS)),
  /** A number or any text, with room for the 255 characters of a learner's id, and a teacher's seed beside it. */
  seed: kind.seed(300),
};

export const controlNames = keys(controlled);
export type ControlName = (typeof controlNames)[number];

/** The one definition of everything that a figure shows. In links and attributes, `xRange` is written `x-range`. */
export const table = {
  ...controlled,
  xRange: range,
  yRange: range,
  /** The part of the plane that the reader has zoomed or panned to: x from and to, then y. */
  zoom: kind.numbers<readonly [...Range, ...Range]>(
    4,
    "a range of x and then one of y, such as “-1 5 0 4”",
    ([left, right, bottom, top]) => isRange(left, right) && isRange(bottom, top),
  ),
  /** The classes in the order of their colours, where the points alone would give others. */
  classes: kind.optional(labelsSetting),
  xLabel: kind.text(80),
  yLabel: kind.text(80),
  heading: kind.text(200),
  views: kind.names(viewNames, viewNames),
  /** The open view; the first of `views` if unset. */
  view: kind.optional(kind.choice("street", viewNames)),
  /** The controls to show; all that apply if unset. */
  controls: kind.optional(kind.names<string>([], [...controlNames, ...actionNames])),
  /** Points cannot be edited. */
  readonly: kind.flag(),
  /** Leaves out the caption, formula and panel. */
  bare: kind.flag(),
  /** "auto" follows the text colour of the surrounding page. */
  theme: kind.choice("auto", ["auto", "light", "dark"]),
  /** The letters for targets and multipliers. */
  notation: kind.choice("t-a", keys(notations)),
  ...viewSettings,
  /** Typed or edited points, which take the place of the sample's. */
  points: kind.optional(pointsSetting),
};

export type Settings = kind.ValuesOf<typeof table>;
export type SettingName = keyof Settings;

export const isRegression = ({ estimator }: Settings) => estimator === "svr" || estimator === "nu-svr";
export const isClassification = ({ estimator }: Settings) => estimator === "svc" || estimator === "nu-svc";
/** Whether the points are drawn from a source that could give more. */
export const isGenerated = ({ sample, points }: Settings) => !points && samples[sample].count !== undefined;
/** Whether another seed would give other points. */
export const isSeeded = (settings: Settings) =>
  isGenerated(settings) || (!settings.points && settings.sample === "exercise");

export const settingNames = keys(table);

const defaults = Object.fromEntries(settingNames.map((name) => [name, table[name].default]));

/** Homework is one fixed problem, whatever else is given. */
const LOCKED = { readonly: true, controls: [] };

/** Fills in what is not given: first from what suits the sample, then from the table. */
export function resolve(given: Partial<Settings>): Settings {
  const { suggests } = samples[given.sample ?? table.sample.default];
  return { ...defaults, ...suggests, ...given, ...(given.homework && LOCKED) } as Settings;
}
