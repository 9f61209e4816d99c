import type { Range } from "../geometry/plane.ts";
import { isCoordinate, MAX_CLASSES, MAX_POINTS, type Point } from "../geometry/points.ts";
import { type SampleName, sampleNames, samples } from "../samples/index.ts";
import { type Notation, notations } from "../text/notation.ts";
import * as kind from "./kinds.ts";
import { formatLabels, formatPoints, parseLabels, parsePoints } from "./points.ts";
import { type ViewName, type ViewSettings, viewNames, viewSettings } from "./views.ts";

const estimators = {
  svc: "Classify (C)",
  "nu-svc": "Classify (ν)",
  svr: "Regression (ε)",
  "nu-svr": "Regression (ν)",
  "one-class": "One class",
};
const kernels = { linear: "Linear", poly: "Polynomial", rbf: "RBF", sigmoid: "Sigmoid" };
const keys = <T extends object>(object: T) => Object.keys(object) as (keyof T)[];

/** Buttons that `controls` can name beside the settings. */
export const actionNames = ["support-only", "outlier"] as const;

/** Everything that a figure shows. In links and attributes, `xRange` is written `x-range`. */
export interface Settings extends ViewSettings {
  readonly sample: SampleName;
  readonly estimator: keyof typeof estimators;
  readonly kernel: keyof typeof kernels;
  /** `Infinity` is the hard margin. */
  readonly c: number;
  readonly nu: number;
  readonly epsilon: number;
  readonly gamma: number;
  readonly degree: number;
  readonly coef0: number;
  /** How many points a generated sample has; its usual number if unset. */
  readonly count: number | null;
  /** A number, or any text, such as a student's name. */
  readonly seed: number | string;
  /** Typed or edited points, which take the place of the sample's. */
  readonly points: readonly Point[] | null;
  readonly xRange: Range | null;
  readonly yRange: Range | null;
  /** The part of the plane that the reader has zoomed or panned to: x from and to, then y. */
  readonly zoom: readonly [...Range, ...Range] | null;
  /** The classes in the order of their colours, where the points alone would give others. */
  readonly classes: readonly string[] | null;
  readonly xLabel: string;
  readonly yLabel: string;
  readonly heading: string;
  readonly views: readonly ViewName[];
  /** The open view; the first of `views` if unset. */
  readonly view: ViewName | null;
  /** The controls to show; all that apply if unset. */
  readonly controls: readonly string[] | null;
  /** Points cannot be edited. */
  readonly readonly: boolean;
  /** Leaves out the caption, formula and panel. */
  readonly bare: boolean;
  /** "auto" follows the text colour of the surrounding page. */
  readonly theme: "auto" | "light" | "dark";
  /** The letters for targets and multipliers. */
  readonly notation: Notation;
}

export type SettingName = keyof Settings;

export type Control = {
  readonly label: string;
  /** One line for a newcomer, shown as the control's description. */
  readonly hint?: string;
  /** Kept behind "More" unless the `controls` setting names it. */
  readonly secondary?: boolean;
  /** Whether the setting has any effect, given the others. */
  readonly applies?: (settings: Settings) => boolean;
} & (
  | { readonly options: Readonly<Record<string, string>> }
  | { readonly stops: readonly number[] | ((settings: Settings) => readonly number[]) }
);

type ControlledSettings = {
  readonly [Name in SettingName]?: kind.Setting<Settings[Name]> & { control: Control };
};

export const isRegression = ({ estimator }: Settings) => estimator === "svr" || estimator === "nu-svr";
export const isClassification = ({ estimator }: Settings) => estimator === "svc" || estimator === "nu-svc";

const finite = (value: number) => value < Infinity;
/** Whether the points are drawn from a source that could give more. */
export const isGenerated = ({ sample, points }: Settings) => !points && samples[sample].count !== undefined;
/** Whether another seed would give other points. */
export const isSeeded = (settings: Settings) =>
  isGenerated(settings) || (!settings.points && settings.sample === "exercise");
const isRange = (low: number, high: number) => low < high && isCoordinate(low) && isCoordinate(high);
const range = kind.numbers<Range>(2, "two numbers, the lower first, such as “-1 5”", ([low, high]) =>
  isRange(low, high),
);

/** The settings that have a control, in the order that they appear. */
const controlled = {
  sample: {
    ...kind.choice("separable", sampleNames),
    control: {
      label: "Data",
      options: Object.fromEntries(sampleNames.map((name) => [name, samples[name].title])),
    },
  },
  estimator: {
    ...kind.choice("svc", keys(estimators)),
    control: { label: "Task", options: estimators, secondary: true },
  },
  kernel: { ...kind.choice("linear", keys(kernels)), control: { label: "Kernel", options: kernels } },
  c: {
    ...kind.number(1, "a number above 0, or Infinity for a hard margin", (c) => c > 0),
    control: {
      label: "C",
      hint: "cost of slack",
      stops: ({ estimator }) => [...kind.decades(-3, 3), ...(estimator === "svc" ? [Infinity] : [])],
      applies: (settings) => settings.estimator === "svc" || isRegression(settings),
    },
  },
  nu: {
    ...kind.number(0.5, "a number above 0 and at most 1", (nu) => nu > 0 && nu <= 1),
    control: {
      label: "ν",
      hint: "share of support vectors",
      stops: kind.evenly(0.01, 0.99, 0.01),
      applies: ({ estimator }) => estimator !== "svc" && estimator !== "svr",
    },
  },
  epsilon: {
    ...kind.number(0.1, "a number, 0 or more", (epsilon) => epsilon >= 0 && finite(epsilon)),
    control: {
      label: "ε",
      hint: "half the tube",
      stops: kind.evenly(0, 1.5, 0.02),
      applies: ({ estimator }) => estimator === "svr",
    },
  },
  gamma: {
    ...kind.number(1, "a number above 0", (gamma) => gamma > 0 && finite(gamma)),
    control: {
      label: "γ",
      hint: "kernel sharpness",
      stops: kind.decades(-2, 2),
      applies: ({ kernel }) => kernel !== "linear",
    },
  },
  degree: {
    ...kind.integer(3, 1, 10),
    control: { label: "Degree", stops: kind.evenly(1, 6, 1), applies: ({ kernel }) => kernel === "poly" },
  },
  coef0: {
    ...kind.number(0, "a number", finite),
    control: {
      label: "r",
      hint: "kernel constant",
      stops: kind.evenly(-3, 3, 0.1),
      secondary: true,
      applies: ({ kernel }) => kernel === "poly" || kernel === "sigmoid",
    },
  },
  count: {
    ...kind.optional(kind.integer(2, 2, MAX_POINTS)),
    control: {
      label: "Points",
      stops: [6, 10, 16, 24, 40, 60, 80, 120, 200, 300, 500, 1000, 2000, 5000],
      secondary: true,
      applies: isGenerated,
    },
  },
  seed: {
    // Room for the 255 characters of a learner's id, and a teacher's seed beside it.
    ...kind.seed(300),
    control: {
      label: "Seed",
      hint: "another draw",
      stops: kind.evenly(1, 30, 1),
      secondary: true,
      applies: isSeeded,
    },
  },
} satisfies ControlledSettings;

export const controlNames = keys(controlled);
export type ControlName = (typeof controlNames)[number];
export const controlOf = (name: ControlName): Control => controlled[name].control;

/** The one definition of every setting. Links, attributes and controls are all driven by it. */
export const table: kind.SettingsTable<Settings> = {
  ...controlled,
  xRange: range,
  yRange: range,
  zoom: kind.numbers<readonly [...Range, ...Range]>(
    4,
    "a range of x and then one of y, such as “-1 5 0 4”",
    ([left, right, bottom, top]) => isRange(left, right) && isRange(bottom, top),
  ),
  classes: {
    default: null,
    allowed: `at most ${MAX_CLASSES} labels with commas between them`,
    parse: parseLabels,
    format: (labels) => formatLabels(labels ?? []),
  },
  xLabel: kind.text(80),
  yLabel: kind.text(80),
  heading: kind.text(200),
  views: kind.names(viewNames, viewNames),
  view: kind.optional(kind.choice("street", viewNames)),
  controls: kind.optional(kind.names<string>([], [...controlNames, ...actionNames])),
  readonly: kind.flag(),
  bare: kind.flag(),
  theme: kind.choice("auto", ["auto", "light", "dark"]),
  notation: kind.choice("t-a", keys(notations)),
  ...viewSettings,
  points: {
    default: null,
    allowed: "x, y, label; x, y, label; …",
    parse: parsePoints,
    format: (points) => formatPoints(points ?? []),
  },
};

export const settingNames = keys(table);

const defaults = Object.fromEntries(settingNames.map((name) => [name, table[name].default]));

/** Homework is one fixed problem, whatever else is given. */
const LOCKED = { readonly: true, controls: [] };

/** Fills in what is not given: first from what suits the sample, then from the table. */
export function resolve(given: Partial<Settings>): Settings {
  const { suggests } = samples[given.sample ?? table.sample.default];
  return { ...defaults, ...suggests, ...given, ...(given.homework && LOCKED) } as Settings;
}
