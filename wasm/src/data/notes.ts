// What the user is told of a column that was read.
import { show } from "../common/errors.ts";
import { isGap, tidy } from "../features/cells.ts";
import { FIRST_YEAR } from "../features/dates.ts";
import { partsOf } from "../features/grammar.ts";
import type { Text } from "./column-scan.ts";
import { cellAt, type Decoded, isQuantity, standInsOf } from "./decode.ts";
import { occurrences, placesAmong } from "./encode.ts";
import { isGarbled, plural } from "./file.ts";
import type { Table } from "./table.ts";

/** A value that the schema does not have. As a feature, it is all zeros. */
export interface UnseenCategory {
  column: string;
  value: string;
  /** Where it first occurs. */
  line: number;
  count: number;
}

export function unseenIn({ lines }: Table, { column, values, known, isTarget }: Decoded, rows: number[]) {
  const places = known?.categories && placesAmong(known.categories, column);
  // A column that an imported model drops has only the empty category.
  if (!known || known.categories?.[0] === "" || !places?.includes(undefined)) return [];
  return occurrences(column, rows).flatMap(({ cell, place, row, count }) => {
    const isNew = places[place] === undefined && tidy(cell) && !(isTarget && Number.isNaN(values[row]));
    return isNew ? { column: known.name, value: tidy(cell), line: lines[row], count } : [];
  });
}

function gapNote({ column, type, values, known, isTarget }: Decoded, rows: number[]) {
  if (!values.includes(NaN)) return undefined;
  const [name, isText] = [show(column.name), !isTarget && !isQuantity(type)];
  const all = (isTarget ? [...values.keys()] : rows).filter((row) => Number.isNaN(values[row]));
  // Among categories, a sign such as "?" is one more.
  const gaps = all.map((row) => cellAt(column, row)).filter((cell) => !isText || cell === "");
  if (gaps.length === 0) return undefined;
  if (isText) return `Column ${name} is empty in ${plural(gaps.length, "row")}, where its features are 0.`;
  const standIn = gaps.find((cell) => /\d/.test(cell));
  const alike = gaps.filter((cell) => cell === standIn).length;
  const share = alike < gaps.length ? `${alike.toLocaleString("en")} ` : "";
  const written = standIn ? ` (${share}written as ${show(standIn)})` : "";
  if (!isTarget) return `Column ${name} has ${plural(gaps.length, "gap")}${written}, which a model fills.`;
  const fate = known ? "cannot be scored" : "had to be left out";
  return `${name} is missing in ${plural(gaps.length, "row")}${written}, which ${fate}.`;
}

/** A value is far outside a range if it is a whole width beyond it, or under a tenth of its least. */
function rangeNote({ column, values, known, rules }: Decoded, rows: number[]) {
  if (!known?.range) return undefined;
  const [[least, most], isHeld] = [known.range, known.date?.[0] === "days"];
  const [part] = partsOf({ ...known, range: undefined });
  const margin = isHeld ? 0 : most - least;
  // 10% is 0.1, which lies within 0 to 40.
  const isRescaled = rules.unit === "%" && known.grammar?.unit !== "%" && most > 2;
  const low = isRescaled ? Infinity : Math.max(least - margin, least > 0 ? least / 10 : -Infinity);
  const far = rows.map((row) => part(values[row])).filter((value) => value < low || value > most + margin);
  if (far.length === 0) return undefined;
  const start = `In ${plural(far.length, "row")}, ${show(column.name)} is`;
  if (isHeld) return `${start} outside the dates of training, so its count of days is held to the nearest.`;
  const [value, from, to] = [far[0], least, most].map((one) => +one.toPrecision(6));
  return `${start} far from its range in training, ${from} to ${to}, as ${value} is. Is its unit the same?`;
}

/** By their form, the postcode 1012 AB is as 1248 CC, and TOP 10 as CHF 10. Only the user can tell. */
function codeNote({ column: { name, scan, integers }, type, known, values }: Decoded) {
  const mayBeCode = ({ cell, firstRow }: Text) =>
    /^(?:[A-Z]{2,} ?\d+|\d+ ?[A-Z]{2,})$/.test(cell) && Number.isFinite(values[firstRow]);
  const text = type === "number" && integers && !known && scan.texts.find(mayBeCode);
  if (!text) return undefined;
  const reading = `${show(text.cell)} was read as the number ${values[text.firstRow]}`;
  return `In ${show(name)}, ${reading}. If it is a name or a code, leave the column out or read it as categories.`;
}

export function notesOn(decoded: Decoded, rows: number[]): string[] {
  const { column, type, known, literal, rules, values, isTarget } = decoded;
  const [name, first, { texts }] = [show(column.name), rules.firstYear ?? FIRST_YEAR, column.scan];
  const isShort = type === "date" && !rules.clock && texts.some(({ date }) => date?.shortYear);
  const isLabelled = isTarget && type === "text" && !known && !literal;
  const sign = isLabelled && texts.find(({ cell, firstRow }) => isGap(cell) && values[firstRow] === 0);
  const lost = type === "free-text" && known ? texts.filter(({ cell }) => isGarbled(cell)).length : 0;
  const far = type === "number" && !known ? standInsOf(column, values).join(" and ") : "";
  return [
    isShort && `Years of two digits in ${name} were read as ${first} to ${first + 99}.`,
    rules.clock === "m:ss" && `Times of two parts in ${name} were read as minutes and seconds.`,
    sign && `In ${name}, ${show(sign.cell)} was read as a label, not as a gap.`,
    lost > 0 && `In ${plural(lost, "text")} of ${name}, a letter was lost to a wrong encoding.`,
    codeNote(decoded),
    gapNote(decoded, rows),
    rangeNote(decoded, rows),
    far && `Column ${name} repeats ${far}, far from the rest. If that means no value, add it to the gaps.`,
  ].filter(Boolean) as string[];
}
