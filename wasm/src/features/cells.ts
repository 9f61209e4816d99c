import { readNumber } from "./numbers.ts";

const GAP =
  /^(?:|na|n\/a|n\.a\.|nan|null|tb[ad]|<na>|\\n|\?|\.|[-–—]+|#[a-z/0]+[!?]|#n\/a|0+([-/.])0+\1(?:00)+(?:[ t][0:.]+)?)$/i;

/** Whether a cell is empty, or holds one of the usual signs for a missing value or a spreadsheet error. */
export const isGap = (cell: string): boolean => GAP.test(cell);

/** Whether "NA" stands among codes of its own kind, such as "EU" or "EMEA". */
function isNaACode(cells: readonly string[]): boolean {
  const others = cells.filter((cell) => !isGap(cell));
  const areCodes = others.every((cell) => /^(?!YES$)[A-Z]{2,5}$/.test(cell));
  return areCodes && others.some((cell) => /^(..|EMEA|APAC|LATAM)$/.test(cell));
}

/** The test for gaps in one column. Beside "+", "-" is a value, and so is "NA" beside "EU". */
export function gapTest(texts: readonly { cell: string }[]): (cell: string) => boolean {
  const cells = texts.map(({ cell }) => cell);
  const value = cells.includes("+") ? "-" : cells.includes("NA") && isNaACode(cells) ? "NA" : undefined;
  return (cell) => cell !== value && isGap(cell);
}

/** By itself, "2024 sales" is no number. Only its column can show that it is one with a unit. */
export const isNumber = (cell: string): boolean => readNumber(cell)?.worded === false;

export const isWord = (cell: string): boolean => !isGap(cell) && !isNumber(cell) && /\p{L}/u.test(cell);

/** A name or a category without the differences that nobody sees or means. */
export function tidy(cell: string): string {
  const visible = cell.normalize().replace(/[\0\u200B\uFEFF]/g, "");
  const text = visible.replace(/\s+/g, " ").trim();
  if (/^(true|false)$/i.test(text)) return text.toLowerCase();
  return /^-?\d+\.0+$/.test(text) ? text.slice(0, text.indexOf(".")) : text;
}

/** NumPy writes its header as a comment. */
export const uncommented = (name: string): string => name.replace(/^# /, "");

/** The same for two spellings that may well mean one thing: "North", "north" and "north." do. */
export function spellingKey(text: string): string {
  const lower = text.normalize("NFKC").toLowerCase();
  return lower.replace(/(.)\.$/, "$1");
}

/** A value as a file would hold it. An array or an object has no such form. */
export function cellOf(value: unknown): string | undefined {
  if (value === null || value === undefined) return "";
  if (value instanceof Date) return value.toJSON()?.replace("T00:00:00.000Z", "") ?? String(value);
  return typeof value === "object" || typeof value === "function" ? undefined : String(value);
}

/** Whether a record has a member: its own, or one that its class gives it. */
export const hasMember = (record: object, key: string | number): boolean =>
  key in Object.prototype ? Object.hasOwn(record, key) : key in record;

/** Finds a text's place in a list: as it is written, or else by its one other spelling there. */
export function finder(texts: readonly string[]): (text: string) => number | undefined {
  const exact = new Map(texts.map((text, place) => [text, place]));
  const loose = new Map<string, number | undefined>();
  for (const [text, place] of exact) {
    const key = spellingKey(text);
    loose.set(key, loose.has(key) ? undefined : place);
  }
  return (text) => exact.get(text) ?? loose.get(spellingKey(text));
}

/** The same for a column's name, with or without a leading #. */
export function nameFinder(names: readonly string[]): (name: string) => number | undefined {
  const [find, findBare] = [finder(names), finder(names.map(uncommented))];
  return (name) => find(name) ?? findBare(uncommented(name));
}
