import { formatCount, formatFixed } from "../../src/text/format.ts";
import type { Lines, NamedBlob, Selection } from "./types.ts";

/** A file's name without its ending. */
export const stem = (name: string) => name.replace(/(.)\.[^.]*$/, "$1");

export const whole = (count: number) => count.toLocaleString("en");

export const percent = (share: number) => (Number.isNaN(share) ? "–" : `${formatFixed(100 * share, 1)}%`);

/** An amount in the user's units, with its thousands grouped. */
export function amount(value: number, digits = 4): string {
  const size = Math.abs(value);
  const plain = size === 0 || (size >= 1e-4 && size < 1e15);
  const maximumSignificantDigits = plain ? Math.max(digits, Math.trunc(size).toString().length) : digits;
  return (value + 0)
    .toLocaleString("en", { maximumSignificantDigits, notation: plain ? "standard" : "scientific" })
    .replace("E", "e")
    .replaceAll("-", "−");
}

/** A value on an axis. Years read badly with a separator. */
export const tick = (value: number) => amount(value, 12).replace(Math.abs(value) < 1e4 ? "," : "", "");

export const dateOf = (days: number) =>
  new Date(days * 86_400_000)
    .toJSON()
    ?.replace(/T00:00.*|:[^:]*$/, "")
    .replace("T", " ") ?? "";

/** The first few items as a phrase, given how many there are in all. */
export function listOf(items: readonly string[], count = items.length): string {
  const more = count - items.length;
  return new Intl.ListFormat("en-GB").format(more > 0 ? [...items, `${whole(more)} more`] : items);
}

export const describeLines = ({ count, first }: Lines) =>
  `${count === 1 ? "line" : "lines"} ${listOf(first.map(String), count)}`;

export const describeDropped = (lines: Lines) =>
  `${formatCount(lines.count, "row")} left out: ${describeLines(lines)}.`;

export const rowsFileName = ({ table }: Selection) => `${stem(table.name)}-rows.libsvm`;

/** `before` is how many pasted tables there are already. */
export const pasted = (text: string, before = 0): NamedBlob => ({
  name: before > 0 ? `pasted-${before + 1}.csv` : "pasted.csv",
  blob: new Blob([text]),
});

export const isPasted = ({ name }: NamedBlob) => /^pasted(-\d+)?\.csv$/.test(name);
