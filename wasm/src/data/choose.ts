// A column's grammar, from all of its cells. What they leave open is settled by an earlier file, or by the other columns.
import { DATE_ORDERS, type DateOrder, type SchemaColumn } from "../common/schema.ts";
import { DAY, type DateText, FIRST_YEAR, HOUR, modulo, readDate } from "../features/dates.ts";
import type { Rules } from "../features/grammar.ts";
import { type Decimal, isScale, takesPoint } from "../features/numbers.ts";
import type { CsvOptions } from "./options.ts";
import type { Column } from "./profile.ts";

/** A grammar, and the decimal marks or orders of dates that are left. It has one only if that is the last. */
export type Choice = readonly [rules: Rules, left: readonly (Decimal | DateOrder)[]];

const only = <Value>(values: readonly Value[]) => (new Set(values).size === 1 ? values[0] : undefined);
const isHundreds = (size: number): boolean => Number.isInteger(size) && size >= 100 && size < 1000;

function datesIn({ scan }: Column): DateText[] {
  for (const text of scan.texts) text.date ??= readDate(text.cell);
  return scan.texts.flatMap(({ date }) => date ?? []);
}

/**
 * The orders under which the most cells are dates. One that is unusual for their form counts only if the usual
 * ones often fail, or if it keeps each date nearer to the last: 24/03/01 and 24/03/02 are a day apart, or a year.
 */
function possibleOrders(open: DateText[], earlier?: DateOrder): DateOrder[] {
  const all = DATE_ORDERS.map((order) => {
    const days = open.map((date) => date[order]).filter(Number.isFinite);
    const path = days.reduce((sum, day, at) => sum + Math.abs(day - (days[at - 1] ?? day)), 0);
    const isUsual = order === earlier || open[0]?.orders?.includes(order);
    return { order, count: days.length, path, isUsual };
  });
  const best = (some: typeof all) => some.filter((a) => a.count > 0 && some.every((b) => a.count >= b.count));
  const usual = best(all.filter(({ isUsual }) => isUsual));
  const isRival = (a: (typeof all)[0]) =>
    usual.every((b) => a.count > 1.5 * b.count || (a.order === "ymd" && a.path < b.path));
  return best(all.filter((one) => one.isUsual || isRival(one))).map(({ order }) => order);
}

/** The hundred years, before 2050, that keep some moments closest together and have them nearest to their middle. */
function firstYearOf(short: number[], trainedDays: readonly number[] = []): number | undefined {
  if (short.length === 0) return undefined;
  const moments = [...short, ...trainedDays.map((day) => day * DAY)];
  const years = [...new Set(moments.map((one) => new Date(one).getUTCFullYear()))];
  const spanFrom = (first: number): number => Math.max(...years.map((year) => modulo(year - first, 100)));
  const [earliest] = years.toSorted((a, b) => spanFrom(a) - spanFrom(b) || a - b);
  const span = spanFrom(earliest);
  const start = earliest + span < FIRST_YEAR + 100 ? earliest : earliest - 100;
  return Math.min(start - Math.floor((99 - span) / 2), FIRST_YEAR);
}

/** 59:10 is minutes if, as hours, it would be far longer than any time of three parts: about √60 times, or over a day. */
function clockOf(times: DateText[], known?: SchemaColumn): Rules {
  const was = known?.grammar?.clock;
  const [brief, full] = [true, false].map((isBrief) => {
    const hours = times.map(({ alone = 0, brief }) => (brief === isBrief ? alone / HOUR : 0));
    return hours.reduce((a, b) => Math.max(a, b), ((was === "h:mm") === isBrief && known?.range?.[1]) || 0);
  });
  // What an earlier file gave as times of day stays so, however early all the later ones are.
  const isTimeOfDay = was === "h:mm" && brief <= 24;
  if (was === "m:ss" || (full > 0 && !isTimeOfDay && brief > Math.min(8 * full, Math.max(24, 2 * full))))
    return { clock: "m:ss", inMinutes: was === "h:mm" };
  return { clock: full > 0 ? "h:mm:ss" : "h:mm" };
}

/** The decimal mark and the order of dates that were given, that the columns agree on, or that an earlier file had. */
export function conventionsOf(columns: Column[], delimiter: string, options: CsvOptions) {
  const { schema } = options;
  const shown = only(columns.flatMap(({ type, decimal }) => (type === "number" && decimal) || []));
  const orders = columns.flatMap((column) => {
    const open = (column.type === "date" ? datesIn(column) : []).filter(({ orders }) => orders?.[1]);
    return only(possibleOrders(open, schema?.dateOrder)) ?? [];
  });
  // Cells that are pasted, or saved another way, may have the marks of another program.
  const isAlike = schema?.delimiter === delimiter && (!shown || shown === (schema.decimal ?? shown));
  const decimal = options.decimal ?? shown ?? (isAlike ? schema.decimal : undefined);
  const dateOrder = options.dateOrder ?? only(orders) ?? schema?.dateOrder;
  return { options, delimiter, isAlike, decimal, dateOrder };
}

export type Conventions = ReturnType<typeof conventionsOf>;

/** A column has no decimal mark if its numbers are whole and nothing else shows one. */
function possibleMarks(column: Column, file: Conventions, was?: Decimal): Decimal[] {
  const [{ scan, unit = "" }, { options, delimiter, decimal }, { schema }] = [column, file, file.options];
  // A version 1 schema reads files like its own as it did, with no doubt but between semicolons.
  const isVersion1 = schema?.delimiter === delimiter && !schema.version;
  const earlier = isVersion1 ? decimal : file.isAlike ? (was ?? schema?.decimal) : undefined;
  const own = options.decimal ?? column.decimal ?? earlier;
  if (own) return [own];
  const open = scan.texts.filter(({ number }) => number?.["."] !== number?.[","]);
  const has = (mark: Decimal): boolean => scan.mark === mark || open.some(({ cell }) => cell.includes(mark));
  // As in 596, 1.151, 512: a sign of thousands that outweighs what the other columns show.
  const hasHundreds = (): boolean =>
    scan.values.some((value, row) => !scan.isText[row] && isHundreds(Math.abs(value))) ||
    scan.texts.some(({ cell }) => /^[^\d.,]*\d{3}[^\d.,]*$/.test(cell));
  if (decimal && !(has(decimal) && hasHundreds())) return [decimal];
  if (!has(".") && !has(",")) return [];
  // Spreadsheets group thousands between tabs and semicolons. Between commas that is rare.
  const groups = delimiter === "\t" || schema?.decimal === "," || hasHundreds();
  const doubtsPoints = delimiter === ";" || (groups && !isVersion1);
  return (has(",") && !takesPoint(unit)) || (has(".") && doubtsPoints) ? [".", ","] : ["."];
}

export function chooseForNumbers(column: Column, file: Conventions, known?: SchemaColumn): Choice {
  const was = known?.grammar ?? {};
  const marks = possibleMarks(column, file, was.decimal);
  // A later file may leave the unit out, but not change it.
  const isKept = was.unit ? column.unit || !isScale(was.unit) : known && column.worded;
  // Accountants, who put losses in brackets, write a dash for zero.
  const dashIsZero = was.dashIsZero || column.scan.texts.some((one) => one.number && one.cell.includes("("));
  const unit = isKept ? was.unit : column.unit;
  return [{ decimal: only(marks), unit, dashIsZero, takesBooleans: known !== undefined }, marks];
}

export function chooseForDates(column: Column, file: Conventions, known?: SchemaColumn): Choice {
  const [was, { dateOrder: given, schema }] = [known?.grammar ?? {}, file.options];
  const asVersion2 = known && schema?.version !== 3;
  const dates = datesIn(column);
  const times = dates.filter(({ alone }) => alone !== undefined);
  const days = dates.filter(({ alone, dmy }) => alone === undefined || !Number.isNaN(dmy));
  if (known ? known.date?.[0] === "hour" : times.length > days.length + column.scan.plainCount)
    return [{ ...clockOf(times, known), asVersion2 }, []];

  // Before version 3, only the orders that are usual for a date's form were considered.
  const byForm = asVersion2 && !given;
  const open = days.filter(({ orders }) => orders?.[byForm ? 1 : 0]);
  const isAllowed = (order: DateOrder) => !byForm || open[0].orders?.includes(order);
  const possible = given ? [given] : possibleOrders(open, was.dateOrder).filter(isAllowed);
  const hints = [file.dateOrder === schema?.dateOrder && was.dateOrder, file.dateOrder, was.dateOrder];
  const dateOrder = only(possible) ?? hints.find((order) => order && possible.includes(order));
  const short = days.map((day) => (day.shortYear ? day[dateOrder || "dmy"] : NaN)).filter(Number.isFinite);
  const firstYear = was.firstYear ?? (asVersion2 ? undefined : firstYearOf(short, known?.range));
  return [{ dateOrder: dateOrder || undefined, firstYear, asVersion2, byForm }, dateOrder ? [] : possible];
}
