import { sampleNames, samples } from "../samples/index.ts";
import { decades, evenly } from "./kinds.ts";
import {
  type ControlName,
  estimators,
  isGenerated,
  isRegression,
  isSeeded,
  kernels,
  type Settings,
} from "./table.ts";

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

const controls: Record<ControlName, Control> = {
  sample: {
    label: "Data",
    options: Object.fromEntries(sampleNames.map((name) => [name, samples[name].title])),
  },
  estimator: { label: "Task", options: estimators, secondary: true },
  kernel: { label: "Kernel", options: kernels },
  c: {
    label: "C",
    hint: "cost of slack",
    stops: ({ estimator }) => [...decades(-3, 3), ...(estimator === "svc" ? [Infinity] : [])],
    applies: (settings) => settings.estimator === "svc" || isRegression(settings),
  },
  nu: {
    label: "ν",
    hint: "share of support vectors",
    stops: evenly(0.01, 0.99, 0.01),
    applies: ({ estimator }) => estimator !== "svc" && estimator !== "svr",
  },
  epsilon: {
    label: "ε",
    hint: "half the tube",
    stops: evenly(0, 1.5, 0.02),
    applies: ({ estimator }) => estimator === "svr",
  },
  gamma: {
    label: "γ",
    hint: "kernel sharpness",
    stops: decades(-2, 2),
    applies: ({ kernel }) => kernel !== "linear",
  },
  degree: { label: "Degree", stops: evenly(1, 6, 1), applies: ({ kernel }) => kernel === "poly" },
  coef0: {
    label: "r",
    hint: "kernel constant",
    stops: evenly(-3, 3, 0.1),
    secondary: true,
    applies: ({ kernel }) => kernel === "poly" || kernel === "sigmoid",
  },
  count: {
    label: "Points",
    stops: [6, 10, 16, 24, 40, 60, 80, 120, 200, 300, 500, 1000, 2000, 5000],
    secondary: true,
    applies: isGenerated,
  },
  seed: { label: "Seed", hint: "another draw", stops: evenly(1, 30, 1), secondary: true, applies: isSeeded },
};

export const controlOf = (name: ControlName): Control => controls[name];
