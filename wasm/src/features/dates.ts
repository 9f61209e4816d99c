import { DATE_ORDERS, type DateOrder } from "../common/schema.ts";

/** A cell's milliseconds since 1970, or NaN, under each order of day, month and year, by the clock as it is written. */
export interface DateText extends Record<DateOrder, number> {
  /** If it is three numbers with no year to lead them, the orders in which people write those so. */
  readonly orders?: readonly DateOrder[];
  /** Whether its century was left out. It is then read as one of the hundred years from `FIRST_YEAR`. */
  readonly shortYear?: boolean;
  /** The milliseconds by which its zone is ahead of UTC. */
  readonly zone: number;
  /** Its milliseconds as a time with no date, if it can be one, and whether that is a bare 59:10. */
  readonly alone?: number;
  readonly brief?: boolean;
}

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
/** The calendar repeats after 400 years, which have this many days. */
export const CYCLE_DAYS = 146_097;
/** A year of two digits lies before 2050, as in Windows. */
export const FIRST_YEAR = 1950;
const LONGEST_DATE = 80;

/** Hours, minutes, seconds, their fraction, the half of the day, and the zone's hours and minutes. A year may follow. */
const TIME =
  /(?:^|t|,? (?:at |um )?)(\d{1,3}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?(?: ?([ap])\.?m\.?)?(?: ?(?:z|utc|uhr|msk|[a-z]{1,3}t))?(?: ?([-+]\d\d?):?(\d\d)?)?(?: ?[([][a-z /_]+[)\]])?(?=$| \d{4}$)/;
const POINTED_TIME = /(?<=^|\d )(\d\d?)\.([0-5]\d)\.([0-5]\d)$/;
const STAMP = /^(?:19|20)\d\d-\d\d-\d\d[T ](?:[01]\d|2[0-3])(?::[0-5]\d){2}(?:\.\d+)?(?:Z|[-+][\d:]{2,5})?$/;
const THREE_NUMBERS = /^(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)$/;
const MONTH = String.raw`(?<month>\p{L}{3,10})\.?`;
const DAY_OF_MONTH = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?`;
const YEAR = String.raw`(?<year>\d{4}|\d\d)`;
const WEEKDAY = String.raw`(?:\p{L}{2,10}\.?,? )??`;
const CERTAIN = [
  String.raw`(?<year>\d{4})[-/.年년] ?(?<month>\d\d?)(?:[-/.月월] ?(?<day>\d\d?)[.日일]?|月)?`,
  String.raw`(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)`,
  `${WEEKDAY}${DAY_OF_MONTH}(?:[-/ ]| de | of )?${MONTH}(?:[-/ ]|, | de )?${YEAR}`,
  `${WEEKDAY}${MONTH}[-/ ]${DAY_OF_MONTH}(?:[-/ ,]|, )${YEAR}`,
  String.raw`(?<year>\d{4})[-/ ]${MONTH}(?:[-/ ]${DAY_OF_MONTH})?`,
  String.raw`${MONTH}(?:-| ?['’]|[/ ](?=\d{4}))${YEAR}`,
].map((pattern) => new RegExp(`^${pattern}$`, "u"));

const LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl"];
const monthNames: string[][] = [];

/** The month, from 1, whose name starts with a word. Other languages' names are looked up only if English fails. */
function monthOf(word: string): number {
  for (const [at, language] of LANGUAGES.entries()) {
    if (!monthNames[at]) {
      const { format } = new Intl.DateTimeFormat(language, { month: "long", timeZone: "UTC" });
      monthNames[at] = Array.from({ length: 12 }, (_, month) => format(Date.UTC(2000, month)).toLowerCase());
    }
    const month = monthNames[at].findIndex((name) => name.startsWith(word));
    if (month >= 0) return month + 1;
  }
  return NaN;
}

export const modulo = (value: number, period: number): number => value - period * Math.floor(value / period);

/** NaN for a day that the calendar does not have. `Date.UTC` would take the years up to 99 for 1900 to 1999. */
function midnight(year: number, month: number, day: number): number {
  const moment = Date.UTC(year + 400, month - 1, day);
  const exists = month >= 1 && month <= 12 && day >= 1 && (day <= 28 || moment < Date.UTC(year + 400, month));
  return exists ? moment - CYCLE_DAYS * DAY : NaN;
}

function readDay(text: string, time: number, zone: number): DateText {
  const at = (year: string, month: string | number, day = "1"): number =>
    midnight(year.length > 2 ? +year : FIRST_YEAR + modulo(+year - FIRST_YEAR, 100), +month, +day) + time;
  const [, first, separator, second, last] = THREE_NUMBERS.exec(text) ?? [];
  if (first) {
    const shortYear = last.length === 2;
    const orders = DATE_ORDERS.slice(0, separator[0] === "." ? 1 : shortYear && separator === "-" ? 3 : 2);
    const ymd = shortYear ? at(first, second, last) : NaN;
    return { dmy: at(last, second, first), mdy: at(last, first, second), ymd, orders, shortYear, zone };
  }
  const { year, month, day } = CERTAIN.find((form) => form.test(text))?.exec(text)?.groups ?? {};
  const moment = year ? at(year, +month || monthOf(month), day) : NaN;
  return { dmy: moment, mdy: moment, ymd: moment, shortYear: year?.length === 2, zone };
}

/** Reads a date, a time or both. */
export function readDate(cell: string): DateText | undefined {
  if (cell.length > LONGEST_DATE || !/\d/.test(cell)) return undefined;
  const written = cell.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
  const text = written.replace(POINTED_TIME, "$1:$2:$3");
  const [clock = "", hours = 0, minutes = 0, seconds, fraction = "", half, ...offset] = TIME.exec(text) ?? [];
  if (half && +hours > 12) return undefined;
  const hour = half ? (+hours % 12) + (half === "p" ? 12 : 0) : +hours;
  // Only seconds have a fraction, so 1:23.4 has no hours.
  const whole = (hour * 3600 + +minutes * 60 + +(seconds ?? 0)) / (fraction && !seconds ? 60 : 1);
  const time = 1000 * whole + Math.round(1000 * +fraction.replace(",", "."));
  const [zoneHours = "+0", zoneMinutes = "0"] = offset;
  const zone = +zoneHours * HOUR + +(zoneHours[0] + zoneMinutes) * 60_000;
  // By itself, 10.05.12 is a time or a date.
  if (clock === text) return { ...readDay(written, 0, zone), alone: time, brief: /^\d+:\d+$/.test(written) };
  const date = readDay(text.replace(clock, ""), time, zone);
  return +hours <= 24 && DATE_ORDERS.some((order) => !Number.isNaN(date[order])) ? date : undefined;
}

/** The moment of 2024-03-25 18:30:00, or NaN. A log has a different one in each row, so this makes no objects. */
export function plainStamp(cell: string): number {
  if (!STAMP.test(cell)) return NaN;
  const pair = (at: number): number => 10 * (cell.charCodeAt(at) - 48) + cell.charCodeAt(at + 1) - 48;
  const fraction = cell[19] === "." ? Math.round(1000 * Number.parseFloat(cell.slice(19))) : 0;
  const time = 1000 * (3600 * pair(11) + 60 * pair(14) + pair(17)) + fraction;
  return midnight(100 * pair(0) + pair(2), pair(5), pair(8)) + time;
}
