import { checkPoints, MAX_CLASSES, type Point } from "../geometry/points.ts";
import { parseDecimal } from "../text/decimal.ts";

/** Splits at separators and trims the parts, except where a backslash protects a character. */
function split(text: string, separators: string): string[] {
  const parts: string[] = [];
  let [start, end] = [0, 0];
  for (let at = 0; at <= text.length; at++) {
    if (at === text.length || separators.includes(text[at])) {
      parts.push(text.slice(start, end).trimStart());
      start = end = at + 1;
    } else if (text[at].trim()) {
      if (text[at] === "\\" && at + 1 < text.length) at++;
      end = at + 1;
    }
  }
  return parts;
}

const protect = (text: string) => text.replace(/[\\,;\n]|^\s|\s$/g, "\\$&");
const unprotect = (text: string) => text.replace(/\\(.)/gs, "$1");

/** Reads "x, y, label, name; …". Lines separate points too. Labels are numbers if all of them can be. */
export function parsePoints(text: string): readonly Point[] {
  const entries = split(text, ";\n").filter(Boolean);
  const rows = entries.map((entry) => split(entry, ","));
  const labelled = rows.some((row) => row[2]);
  const numeric = rows.every(([, , label]) => !label || !Number.isNaN(parseDecimal(label)));
  const points = rows.map(([x, y = "", label, name = "", ...extra], index) => {
    const point = { x: parseDecimal(x), y: parseDecimal(y), name: unprotect(name) };
    const fault = (what: string) =>
      new RangeError(`point ${index + 1} (“${entries[index].slice(0, 40)}”) ${what}`);
    if (Number.isNaN(point.x + point.y) || extra.some(Boolean)) {
      throw fault("must read x, y, label and an optional name, with a semicolon before the next point");
    }
    if (labelled && !label) throw fault("has no label, though others have");
    return { ...point, label: numeric ? parseDecimal(label || "1") : unprotect(label) };
  });
  return checkPoints(points);
}

export function formatPoints(points: readonly Point[], separator = "; "): string {
  return points
    .map(({ x, y, label, name }) => `${x},${y},${protect(String(label))}${name ? `,${protect(name)}` : ""}`)
    .join(separator);
}

export const pointsSetting = {
  allowed: "x, y, label; x, y, label; …",
  parse: parsePoints,
  format: formatPoints,
};

export const labelsSetting = {
  allowed: `at most ${MAX_CLASSES} labels with commas between them`,
  parse(text: string): readonly string[] | undefined {
    const labels = split(text, ",").filter(Boolean).map(unprotect);
    return labels.length <= MAX_CLASSES ? labels : undefined;
  },
  format: (labels: readonly string[]) => labels.map(protect).join(","),
};
