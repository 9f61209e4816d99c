import { gapTest, tidy } from "../features/cells.ts";
import { readDate } from "../features/dates.ts";
import { type Decimal, isSameUnit } from "../features/numbers.ts";
import type { ColumnScan, Text } from "./column-scan.ts";
import { DATA_LIMITS } from "./file.ts";

/** @inline */
export type ColumnType = "number" | "date" | "text" | "free-text";

/** A column's cells, and what they hold before anything is decided about its use. */
export type Column = ReturnType<typeof profile>;

const COUNTED = DATA_LIMITS.categories + 1;
/** How many of a column's different texts, and how much of each, decide between dates, categories and free text. */
const [JUDGED_TEXTS, JUDGED_CHARACTERS] = [100, 300];
/** No more values than this are a list to choose from. */
export const FEW = 12;
/** Fewer values than this are all different, or rise, by chance. */
const FEWEST_IDENTIFIERS = 10;
const IDENTIFIER_NAME = /^(?:index|idx|row|#|unnamed: 0)$|(?:^|[ _.-])(?:id|no\.?|nr\.?|key)$|^id[ _.-]/i;

/** The season 2008-09, the version 1.2.10 and the score 1-2-10 are dates only among plainer ones. */
function onlyLooksLikeDate(cell: string): boolean {
  const [, start, end] = /^\d\d(\d\d)[-/](\d\d)$/.exec(cell) ?? [];
  return start ? (+start + 1) % 100 === +end : /^(?:\d[-.]\d\d?|\d\d[-.]\d)[-.]\d\d$/.test(cell);
}

/** Free text has several words to a cell and seldom repeats, though its words do. Names are capitalised. */
function typeOfTexts(texts: Text[], distinct: number, mostlyUnique: boolean): ColumnType {
  const step = Math.ceil(texts.length / JUDGED_TEXTS);
  const cells = texts.filter((_, at) => at % step === 0).map(({ cell }) => cell.slice(0, JUDGED_CHARACTERS));
  if (2 * cells.filter(readDate).length > cells.length && !cells.every(onlyLooksLikeDate)) return "date";
  if (distinct <= FEW && !(mostlyUnique && distinct >= 4)) return "text";
  const all = cells.join(" ");
  // In scripts without spaces, a word has about two characters, or four in an alphabet.
  const spaced = all.replace(
    /[\p{sc=Han}\p{sc=Hiragana}]{1,2}|[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]{1,4}/gu,
    "$& ",
  );
  const words = spaced.match(/\S*\p{L}\S*/gu) ?? [];
  const perCell = words.length / cells.length;
  const areNames = (all.match(/(?:^|[\s("])\p{Lu}/gu)?.length ?? 0) > 0.75 * words.length;
  // A bank's CORNER SHOP 4411 LEEDS shares its words with other rows. So does an address, but its number comes first.
  const vocabulary = new Set(all.match(/(?<!\S)[^\s\d]{2,}(?!\S)/g)).size;
  const entries = cells.filter((cell) => /^\D.*\s\S*\d\d|^\P{Ll}*\s\P{Ll}*$/u.test(cell));
  const areEntries = 2 * entries.length > cells.length && vocabulary >= 4 && 2 * vocabulary <= words.length;
  const arePhrases = (mostlyUnique || distinct > 50) && (areEntries || (perCell >= 3 && !areNames));
  return perCell >= 6 || arePhrases ? "free-text" : "text";
}

/**
 * Whether whole numbers were handed out rather than measured. They go in small, even steps, or are a clock's seconds:
 * under half of the steps of sorted measurements are within a factor of 2 of the middle one. Or they never repeat
 * although they lie so close that measurements often would: n draws from r values give n²/2r equal pairs.
 */
function areSerialNumbers({ values, isText }: ColumnScan, rows: number, unique: boolean): boolean {
  const numbers = values.subarray(0, rows).filter((_, row) => !isText[row]);
  if (numbers.length < Math.max(FEWEST_IDENTIFIERS, rows / 2)) return false;
  const steps = numbers.subarray(1, COUNTED).map((value, at) => value - numbers[at]);
  const middle = steps.toSorted()[steps.length >> 1];
  const even = steps.filter((step) => Math.abs(Math.log2(step / middle)) <= 1);
  if (even.length >= 0.8 * steps.length && (Math.abs(middle) <= 10 || numbers[0] > 1e9)) return true;
  if (!unique || !numbers.sort().every((value, at) => value !== numbers[at - 1])) return false;
  return numbers.length ** 2 / (2 * (numbers[numbers.length - 1] - numbers[0] + 1)) >= 10;
}

/** The commonest of some texts' keys, with how many cells have it. */
function commonest<Key>(texts: Text[], keyOf: (text: Text) => Key, ...plain: [Key, number][]) {
  const counts = new Map(plain);
  for (const text of texts) counts.set(keyOf(text), (counts.get(keyOf(text)) ?? 0) + text.count);
  return [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
}

const cellsIn = (texts: Text[]): number => texts.reduce((sum, { count }) => sum + count, 0);

const distinctIn = (texts: Text[]): number =>
  texts.length > 2 * COUNTED ? COUNTED : new Set(texts.map(({ cell }) => tidy(cell))).size;

export function profile(name: string, position: number, scan: ColumnScan, rows: number, gaps: Set<unknown>) {
  const plain = new Set<number>();
  for (let row = 0; row < rows && scan.plainCount > 0 && plain.size < COUNTED; row++)
    if (!scan.isText[row]) plain.add(scan.values[row]);
  const isGap = gapTest(scan.texts);
  const texts = scan.texts.filter(({ cell }) => !isGap(cell) && !gaps.has(cell));
  const filled = scan.plainCount + cellsIn(texts);
  const distinct = Math.min(plain.size + distinctIn(texts), COUNTED);
  const unique = distinct === Math.min(filled, COUNTED);
  const mostlyUnique = distinct === COUNTED || 2 * distinct > filled;

  const numerals = texts.filter(({ number }) => number);
  const markOf = ({ number }: Text): Decimal => (Number.isNaN(number?.["."]) ? "," : ".");
  const certain = numerals.filter(({ number }) => Number.isNaN(number?.["."]) || Number.isNaN(number?.[","]));
  const [decimal] = commonest(certain, markOf, [scan.certain ? scan.mark : undefined, scan.certain]);
  const areWhole = numerals.every((text) => Number.isInteger(text.number?.[markOf(text)]));
  const integers = areWhole && (plain.size < COUNTED ? [...plain] : scan.values).every(Number.isInteger);

  // A word is a unit if it is the only one, unlike those of 1st and 2nd, and makes no name, as in Room 12, 007A or 3B.
  const unitOf = ({ number }: Text): string => number?.unit ?? "";
  const [usual, count = 0] = commonest(numerals, unitOf, ["", scan.plainCount]);
  const withWords = numerals.filter(({ number }) => number?.worded);
  const example = withWords.find((text) => unitOf(text) === usual)?.cell;
  // A few values that repeat are a list, which may well hold "1 year" beside "6 months".
  const isList = distinct <= FEW && !mostlyUnique;
  const isSole = count >= (isList ? 1 : 0.9) * (distinct > FEW ? cellsIn(withWords) : filled);
  const nameLike = distinct > FEW ? /^\p{L}|^0\d+[A-Z]/u : /^\p{L}|^0\d+[A-Z]|\d[A-Z]$/u;
  const isAmount = example !== undefined && !(integers && nameLike.test(example));
  const worded = isAmount && isSole;
  const unreadAmount = isAmount && !isSole && !isList && 2 * count > filled ? example : undefined;
  // Accounts write their currency only at the top.
  const currencies = numerals.filter(({ number }) => !number?.worded && /[^%]/.test(number?.unit ?? ""));
  const sign = ((worded || !example) && usual) || commonest(currencies, unitOf)[0] || "";
  // $ agrees with both USD and CAD, so the column takes the name that tells those apart.
  const named = currencies.filter((text) => /^[A-Z]{2}/.test(unitOf(text)) && isSameUnit(unitOf(text), sign));
  const [unit = sign || undefined] = commonest(named, unitOf);

  // Numbers of many values outweigh one word that is repeated, such as "<0.5". But 536379 beside C536383 is a code.
  const words = texts.filter(({ number }) => !number || (number.worded && number.unit !== unit));
  const [wordKinds, otherKinds] = [distinctIn(words), plain.size + texts.length - words.length];
  const areCodes = integers && !unit && mostlyUnique && wordKinds > Math.max(FEW, otherKinds / 10);
  const isMeasured = (2 * cellsIn(words) <= filled || Math.min(otherKinds, COUNTED) > wordKinds) && !areCodes;
  const type = isMeasured ? (scan.plain ?? "number") : typeOfTexts(words, distinct, mostlyUnique);
  const isWhole = integers && type === "number";
  const isNamedSo = mostlyUnique && (IDENTIFIER_NAME.test(name) || /[a-z](I[dD]|N[or])$/.test(name));
  const isSerial = isWhole && mostlyUnique && !unit && areSerialNumbers(scan, rows, unique);
  const isVaried = distinct > 20 ? mostlyUnique : unique && distinct >= FEWEST_IDENTIFIERS;
  const identifierLike = isWhole ? isNamedSo || isSerial : type === "text" && (isNamedSo || isVaried);
  // As labels, some numbers would lose what they are known by: the zeros of 003, or the word of 36 months.
  const codes = isWhole && (scan.losesDigits ? distinct <= FEW || !mostlyUnique : worded && isList);
  const facts = { name, type, distinct, missing: rows - filled, integers: isWhole, identifierLike, codes };
  return { ...facts, position, scan, decimal, unit, worded, unreadAmount, unique, mostlyUnique };
}
