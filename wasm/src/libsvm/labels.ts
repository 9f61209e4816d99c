/** Both programs' files hold integer labels only. Other labels travel beside the file, by class number. */

import { show } from "../common/errors.ts";
import type { Label } from "../common/types.ts";
import * as v from "../common/validators.ts";
import { invalidOption, type Rule } from "../input/options.ts";
import { compareLabels, isLabel } from "../input/targets.ts";
import type { Lines } from "./lines.ts";

/** A function, so that a bundle which only writes files leaves it out. */
export const labelsRule = (): Rule => [v.array(v.unknown()), "an array with the label of each class number"];

/** The number of each class in a file, and the labels if those are not the numbers themselves. */
export function fileLabels(classes: readonly Label[] | undefined): { numbers?: Label[]; labels?: Label[] } {
  if (!classes) return {};
  if (classes.every((label) => typeof label === "number" && label === (label | 0)))
    return { numbers: [...classes] };
  return { numbers: [...classes.keys()], labels: [...classes] };
}

function renamed(numbers: number[], labels: readonly Label[] | undefined): Label[] {
  if (labels === undefined) return numbers;
  const names = numbers.map((number) => labels[number]);
  const sound = names.every((name) => isLabel(name) && typeof name === typeof names[0]);
  if (sound && new Set(names).size === names.length) return names;
  const places = show(numbers.join(", "));
  throw invalidOption("labels", `labels must be an array with distinct labels of one type at ${places}.`);
}

/** The sorted classes, and where each of the file's stands among them. Without classes, the first side is the positive one. */
export function readClasses(
  lines: Lines,
  numbers: number[] | undefined,
  labels: readonly Label[] | undefined,
): { classes?: Label[]; ranks: number[] } {
  if (!numbers) return { ranks: [1, 0] };
  const names = renamed(numbers, labels);
  if (new Set(names).size < names.length) lines.fail("distinct labels above", names.join(" "));
  const classes = [...names].sort(compareLabels);
  return { classes, ranks: names.map((name) => classes.indexOf(name)) };
}
