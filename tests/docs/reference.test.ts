import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../library/helpers.ts";

const read = (page) => readFileSync(join(root, "docs/reference", page), "utf8");

function defaultsOf(type) {
  const sections = read(`widemargin/interfaces/${type}.md`).split(/^### /m);
  return sections.flatMap((section) => {
    const [, name, value] = section.match(/^(\w+).*^Default: `(.+?)`/ms) ?? [];
    return name ? [[name, value === "Infinity" ? Infinity : JSON.parse(value)]] : [];
  });
}

const X = Array.from({ length: 120 }, (_, i) => [Math.sin(i), 2 * Math.cos(1.7 * i)]);
const quantities = X.map(([a, b], i) => a + b + Math.sin(5 * i));
const classes = quantities.map((value) => value > 0);

// A rate brings `folds` and `seed` into play.
test.each([
  ["SVC", [classes], { reject: 0.1 }],
  ["NuSVC", [classes], { reject: 0.1 }],
  ["LinearSVC", [classes], { reject: 0.1 }],
  ["SVR", [quantities], { coverage: 0.9 }],
  ["NuSVR", [quantities], { coverage: 0.9 }],
  ["LinearSVR", [quantities], { coverage: 0.9 }],
  ["OneClassSVM", [], {}],
  // The text of `falseAlarms` gives `nu` another default.
  ["OneClassSVM", [], { falseAlarms: 0.1 }, { nu: 0.1 }],
  ["OneClassSVM", [], { falseAlarms: 0.02 }, { nu: 0.05 }],
])("the defaults in the reference are those of %s: %#", async (name, y, rate, implied = {}) => {
  const { [name]: estimator } = await import("widemargin");
  const saved = async (options) => (await estimator.fit(X, ...y, { ...rate, ...options })).toJSON();
  const defaults = Object.fromEntries(defaultsOf(`${name}Options`));
  expect(defaults).toHaveProperty("tol");
  const { maxSupportVectors, maxWeights, ...recorded } = defaults;
  // A model records a budget only when it is given one.
  expect([maxSupportVectors ?? Infinity, maxWeights ?? Infinity]).toEqual([Infinity, Infinity]);
  expect(await saved({ ...recorded, ...implied })).toEqual(await saved({}));
});

test.each([
  ["widemargin", "index.md"],
  ["widemargin/data", "widemargin/data/index.md"],
  ["widemargin/predict", "widemargin/predict/index.md"],
])("the reference lists every export of %s", async (entry, page) => {
  const text = read(page).replaceAll("\\", "");
  expect(Object.keys(await import(entry)).filter((name) => !text.includes(`[${name}](`))).toEqual([]);
});
