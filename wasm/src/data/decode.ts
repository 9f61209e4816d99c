import { type Question, show } from "../common/errors.ts";
import { gapTest } from "../features/cells.ts";
import { DAY } from "../features/dates.ts";
import { quantityReader, type Rules, TYPO } from "../features/grammar.ts";
import { isScale } from "../features/numbers.ts";
import { type Choice, chooseForDates, chooseForNumbers } from "./choose.ts";
import { GARBLED, isGarbled, UTF8_COPY } from "./file.ts";
import { type Column, FEW } from "./profile.ts";
import type { Use } from "./selection.ts";
import type { Table } from "./table.ts";

/** A column's cells as values. */
export interface Decoded extends Use {
  readonly rules: Rules;
  /** For each row: a number, a moment in milliseconds, or 0 for any other text; NaN for a gap; or `TYPO`. */
  readonly values: Float64Array;
  /** What must be settled before those can be trusted. */
  readonly questions: Question[];
}

export const isQuantity = (type: Use["type"]) => type === "number" || type === "date";

export const cellAt = ({ scan }: Column, row: number): string =>
  scan.textAt(row)?.cell ??
  (scan.plain === "date" ? new Date(scan.values[row]).toJSON() : `${scan.values[row]}`);

/** The question about a typo, or about a gap that may not be filled. */
export function unreadable(table: Table, { column, type, rules, values }: Decoded, row: number): Question {
  const cell = cellAt(column, row);
  const kind = rules.clock ? "time" : rules.unit ? `${type} in ${rules.unit}` : type;
  const isUnderHeader = row === 0 && table.layout.header && table.source.unit !== "Record";
  const hint = isUnderHeader ? " If this line holds units or more names, remove it." : "";
  const ask = (fault: string, remedy: string) => table.ask(column, row, fault, "dropIncomplete", remedy);
  if (values[row] === TYPO) return ask(`${show(cell)} is not a ${kind} like the others.${hint}`, FOR_TYPOS);
  return ask(`the value is missing${cell && ` (${show(cell)})`}.`, FOR_GAPS);
}

const FOR_TYPOS =
  'Correct it, or set dropIncomplete to leave such rows out. Or set typos to "gap" or "drop", or name the column in categorical or ignore.';
const FOR_GAPS = "Fill it in, or set dropIncomplete to leave such rows out.";
const noChoice = (): Choice => [{}, []];
const CHOOSE = { number: chooseForNumbers, date: chooseForDates, text: noChoice, "free-text": noChoice };
const [YEAR, YEAR_2050] = [365.25 * DAY, Date.UTC(2050, 0)];
const WAYS = { ".": "point", ",": "comma", dmy: "day", mdy: "month", ymd: "year" };

/** The question about the first cell that the choices left read differently. */
function doubtIn(table: Table, { column, type }: Use, [rules, left]: Choice): Question[] {
  if (!isQuantity(type) || left.length < 2) return [];
  const option = type === "number" ? "decimal" : "dateOrder";
  const readers = left.map((answer) => quantityReader(type, { ...rules, [option]: answer }));
  const text = column.scan.texts.find((one) => new Set(readers.map((read) => read(one))).size > 1);
  if (!text) return [];
  const ways = left.map((answer, at) =>
    type === "number"
      ? `${readers[at](text)} with a decimal ${WAYS[answer]}`
      : `${new Date(readers[at](text)).toJSON()?.slice(0, 10) ?? "no date"} with the ${WAYS[answer]} first`,
  );
  const remedy = `Set ${option} to ${left.map(show).join(" or ")}.`;
  return [table.ask(column, text.firstRow, `${show(text.cell)} is ${ways.join(", and ")}.`, option, remedy)];
}

/** Free text often has a few damaged letters from long before it was saved, beside many sound ones, or in one text of a hundred. To a model, such a word is only one more that it does not know. */
function garbledIn(table: Table, { column, type, known }: Use): Question[] {
  const { texts } = column.scan;
  const garbled = texts.filter(({ cell }) => isGarbled(cell) && !known?.categories?.includes(cell));
  if (garbled.length === 0) return [];
  const sound = texts.filter(({ cell }) => /[^\0-~]/.test(cell) && !isGarbled(cell));
  const isRare = 100 * garbled.length <= texts.length;
  if (type === "free-text" && (known || isRare || sound.length > garbled.length)) return [];
  const [{ cell, firstRow }] = garbled;
  return [table.ask(column, firstRow, `${show(cell)} ${GARBLED}`, "encoding", UTF8_COPY)];
}

function nestedIn(table: Table, { column }: Use): Question[] {
  const row = column.scan.nested;
  if (row === undefined) return [];
  const fault = `${cellAt(column, row)} is not a number, a text or a date.`;
  return [
    table.ask(column, row, fault, "ignore", "Give its parts members of their own, or list it in ignore."),
  ];
}

function valuesOf({ column: { scan }, type, literal, known }: Use, rules: Rules, rows: number): Float64Array {
  const [listed, isSign] = [new Set(known?.categories), gapTest(scan.texts)];
  // Under a schema, "NA" is a code only if it was one in the first file.
  const isMissing = (cell: string): boolean =>
    ["", ...(rules.gaps ?? [])].some((gap) => `${gap}` === cell) ||
    (known
      ? (cell === "NA" || isSign(cell)) && !listed.has(cell) && !known.verbatim
      : isSign(cell) && !literal);
  const read = isQuantity(type) ? quantityReader(type, rules) : undefined;
  const meanings = scan.texts.map((text) => read?.(text) ?? (isMissing(text.cell) ? NaN : 0));
  if (meanings.length === 0 && !rules.gaps) return scan.values.subarray(0, rows);
  if (!read && !meanings.includes(NaN)) return new Float64Array(rows);
  const values = scan.values.slice(0, rows);
  for (let row = 0; row < rows; row++)
    if (scan.isText[row]) values[row] = meanings[values[row]];
    else if (read && rules.gaps) values[row] = read(values[row]);
  return values;
}

/** The least and the greatest of the values that lie strictly between two bounds. */
export function extentOf(values: Float64Array, above = -Infinity, below = Infinity): [number, number] {
  let [least, most] = [Infinity, -Infinity];
  for (let at = 0; at < values.length; at++) {
    if (values[at] < least && values[at] > above && values[at] < below) least = values[at];
    if (values[at] > most && values[at] < below && values[at] > above) most = values[at];
  }
  return [least, most];
}

/** The least and the greatest value, if it is repeated and lies so far from the rest that it may stand for a gap. */
export function standInsOf({ distinct }: Column, values: Float64Array): number[] {
  const outer = extentOf(values);
  const inner = extentOf(values, ...outer);
  const spread = inner[1] - inner[0] || Math.min(inner[0] - outer[0], outer[1] - inner[1]);
  return outer.filter((value, side) => {
    // A run of nines, or the one negative number, is suspect much nearer.
    const isLoneNegative = value <= -1 && inner[0] >= 0;
    const spreads = /^-?9{3,}/.test(`${value}`) ? 0.25 : distinct <= FEW ? 10 : isLoneNegative ? 0 : 2;
    const isFar = spread > 0 && Math.abs(value - inner[side]) > spreads * spread;
    const isCode = /^-?([1-9]\d*|9+\.9+)$/.test(`${value}`) || (value === 0 && distinct > FEW);
    return isFar && isCode && values.indexOf(value) < values.lastIndexOf(value);
  });
}

/** Dates such as 1900-01-01 or 2999-12-31: at a turn of the year, unlike the rest, up to 1970 or from 2050, and far off. */
function standInDates(moments: Float64Array): string[] {
  const isTurn = (moment: number) => /-(01-01|12-3[01])T/.test(new Date(moment).toJSON());
  const isUnlikeRest = (moment: number) => isTurn(moment) && !moments.filter(Number.isFinite).every(isTurn);
  // Ten years from the next date are enough for one that is repeated.
  const apart = (moment: number) => (moments.indexOf(moment) < moments.lastIndexOf(moment) ? 10 : 100) * YEAR;
  const [first, last] = extentOf(moments);
  const early = first < DAY && extentOf(moments, first)[0] > first + apart(first) ? [first] : [];
  const late = last >= YEAR_2050 && extentOf(moments, -Infinity, last)[1] < last - apart(last) ? [last] : [];
  return [...early, ...late].filter(isUnlikeRest).map((moment) => new Date(moment).toJSON());
}

/** Whether a column's plain values are not what its grammar makes of their cells. */
function isStale({ column: { scan }, type }: Use, { decimal, unit, clock, asVersion2 }: Rules): boolean {
  const isOther = scan.plain !== type || (scan.mark ?? decimal) !== decimal || isScale(unit);
  return scan.plainCount > 0 && Boolean(isOther || clock || asVersion2);
}

/** Chooses each column's grammar, and reads its cells by it. */
export function decode(table: Table, uses: readonly Use[]): Decoded[] {
  const choices = uses.map(({ column, type, known }) => CHOOSE[type](column, table.conventions, known));
  table.rescanAsText(uses.filter((use, at) => isStale(use, choices[at][0])).map(({ column }) => column));
  return uses.map((use, at) => {
    const questions = [
      ...nestedIn(table, use),
      ...garbledIn(table, use),
      ...doubtIn(table, use, choices[at]),
    ];
    const withGaps = (...more: string[]): Decoded => {
      const gaps = new Set([...(use.known?.grammar?.gaps ?? []), ...(table.options.gaps ?? []), ...more]);
      const rules = { ...choices[at][0], ...(gaps.size > 0 && { gaps: [...gaps] }) };
      return { ...use, rules, values: valuesOf(use, rules, table.lines.length), questions };
    };
    const decoded = withGaps();
    const never = use.type !== "date" || use.known || decoded.rules.clock ? [] : standInDates(decoded.values);
    return never.length > 0 ? withGaps(...never) : decoded;
  });
}
