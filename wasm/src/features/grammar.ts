// What a cell means under a grammar. Nothing here guesses: that is in data/choose.ts.
import type { DatePart, Grammar, SchemaColumn } from "../common/schema.ts";
import { isGap } from "./cells.ts";
import { CYCLE_DAYS, DAY, type DateText, FIRST_YEAR, HOUR, modulo, readDate } from "./dates.ts";
import { isSameUnit, isScale, type NumberText, readNumber } from "./numbers.ts";

/** A grammar, with what only the reading of a later file needs. */
export interface Rules extends Grammar {
  /** As before schemas of version 3: a time with a zone is brought to UTC, and 9999-12-31 is a date. */
  readonly asVersion2?: boolean;
  /** Then too, unless an order was given, a date with points had its day first. */
  readonly byForm?: boolean;
  /** Times were learnt by their first part, as 59:10 is, and that turns out to be minutes. */
  readonly inMinutes?: boolean;
  /** scikit-learn takes booleans for numbers, and keeps no record of which columns held them. */
  readonly takesBooleans?: boolean;
}

/** A cell, with what has already been read in it. */
export type Cell = { readonly cell: string; readonly number?: NumberText; date?: DateText };

/** The value of a cell that its grammar does not allow. That of a gap is NaN. */
export const TYPO = Infinity;
/** What databases write for no date, in days: 0001-01-01, 1753-01-01 and 9999-12-31. */
const NEVER = [-719_162, -79_257, 2_932_896];

function numberIn({ cell, number = readNumber(cell) }: Cell, rules: Rules): number {
  const { decimal = ".", unit = "", dashIsZero } = rules;
  if (rules.takesBooleans && /^(true|false)$/i.test(cell)) return /^t/i.test(cell) ? 1 : 0;
  if (!number) return dashIsZero && /^[-–—]$/.test(cell) ? 0 : isGap(cell) ? NaN : TYPO;
  // 15% among plain numbers, or € among $, is a slip that nobody should have guessed at.
  const agrees = number.unit ? isSameUnit(number.unit, unit) : !isScale(unit) || number[decimal] === 0;
  return agrees && !Number.isNaN(number[decimal]) ? number[decimal] : TYPO;
}

function momentIn({ cell, date = readDate(cell) }: Cell, rules: Rules): number {
  const { dateOrder = "dmy", firstYear = FIRST_YEAR, clock, asVersion2, inMinutes } = rules;
  const order = rules.byForm && date?.orders?.length === 1 ? "dmy" : dateOrder;
  const moment = (clock ? date?.alone : date?.[order]) ?? NaN;
  if (!date || Number.isNaN(moment)) return isGap(cell) ? NaN : TYPO;
  if (asVersion2) return moment - date.zone;
  if (clock) return (moment * (inMinutes ? 60 : 1)) / (date.brief && clock === "m:ss" ? 60 : 1);
  if (NEVER.includes(Math.floor(moment / DAY))) return NaN;
  const year = date.shortYear ? new Date(moment).getUTCFullYear() : firstYear;
  return year < firstYear + 100 ? moment : new Date(moment).setUTCFullYear(year - 100);
}

/** Gives a function from a cell, or a value that is already plain, to a number or a moment in milliseconds. */
export function quantityReader(type: "number" | "date", rules: Rules): (cell: Cell | number) => number {
  const [read, gaps] = [type === "number" ? numberIn : momentIn, rules.gaps?.map(String) ?? []];
  const gapValues = gaps.map((cell) => read({ cell }, { ...rules, decimal: ".", unit: "" }));
  return (cell) => {
    const value = typeof cell === "number" ? cell : gaps.includes(cell.cell) ? NaN : read(cell, rules);
    return value !== TYPO && gapValues.includes(value) ? NaN : value;
  };
}

/** Each part of a moment. 1 January 1970 was a Thursday, and Monday is 0. */
export const PART_OF: Record<DatePart, (moment: number) => number> = {
  days: (moment) => moment / DAY,
  weekday: (moment) => modulo(Math.floor(moment / DAY) + 3, 7),
  // From the year 1, takes away whole cycles of 400, 100, 4 and 1 years. The last of each kind may have a day more.
  "day of year": (moment) => {
    const inCycle = modulo(Math.floor(moment / DAY) - NEVER[0], CYCLE_DAYS);
    const inFour = modulo(inCycle - 36_524 * Math.min(3, Math.floor(inCycle / 36_524)), 1461);
    return inFour - 365 * Math.min(3, Math.floor(inFour / 365));
  },
  hour: (moment) => modulo(moment, DAY) / HOUR,
};

/** For each of a quantity's columns of `X`, a function of its value. A time alone may last more than a day. */
export function partsOf({ date, range: [least, most] = [-Infinity, Infinity] }: SchemaColumn) {
  if (!date || date[0] === "hour") return [(value: number) => (date ? value / HOUR : value)];
  // New rows are nearly always later, and far from its training rows a kernel machine has one answer for all.
  const days = (moment: number): number => Math.min(Math.max(moment / DAY, least), most);
  return date.map((part) => (part === "days" ? days : PART_OF[part]));
}
