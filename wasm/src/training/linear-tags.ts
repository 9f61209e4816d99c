/** Several tags for a row. To the solver and to folds, each different set of them is a class. */
import { SvmError } from "../common/errors.ts";
import { checkLimit, limits } from "../common/limits.ts";
import { invalidOption } from "../input/options.ts";
import { checkTags, compareLabels, numberLabels } from "../input/targets.ts";
import { readClassWeight } from "./dataset.ts";
import type { Dataset } from "./estimator.ts";
import type { Settings } from "./settings.ts";

/** A tag with no weight is left out, and its rows stay. */
export function readTags(
  y: unknown,
  rows: number,
  weights: Float64Array | undefined,
  settings: Settings,
): Partial<Dataset> {
  if (settings.reject)
    throw invalidOption("reject", "reject does not go with tags, where a row may get none anyway.", {
      remedy: "Use threshold.",
    });
  const lists = checkTags(y, rows);
  const labels = [...new Set(lists.flat())].sort(compareLabels);
  checkLimit(labels.length, limits.classes, "tags in y", "Leave the rarest out.");
  const classWeight = readClassWeight(settings.classWeight, labels);
  const weighted = new Set(weights ? lists.filter((_, row) => weights[row] > 0).flat() : labels);
  const classes = labels.filter(
    (tag) => weighted.has(tag) && !(classWeight instanceof Map && classWeight.get(tag) === 0),
  );
  const places = new Map(classes.map((tag, place) => [tag, place]));
  const keys = lists.map((tags) =>
    [...new Set(tags.flatMap((tag) => places.get(tag) ?? []))].sort((a, b) => a - b).join(),
  );
  const { seen, numbers: targets } = numberLabels(keys);
  if (!classes.length || seen.length < 2)
    throw new SvmError("single-class", "Every row of y has the same tags, so there is nothing to learn.");
  const tagSets = seen.map((key) => (key ? `${key}`.split(",").map(Number) : []));
  return { classes, targets, tagSets, classWeight };
}

/** For each tag, the sets that have it. */
export function setsByTag({ classes = [], tagSets }: Dataset): Int32Array[] | undefined {
  const holders = classes.map((): number[] => []);
  for (const [set, tags] of tagSets?.entries() ?? []) for (const tag of tags) holders[tag].push(set);
  return tagSets && holders.map((sets) => new Int32Array(sets));
}
