export type Decimal = "." | ",";

const [PLUS, MINUS, ZERO, UPPER_E, LOWER_E] = [43, 45, 48, 69, 101];
const POWERS_OF_TEN = /* @__PURE__ */ Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/**
 * The value of a slice such as -12.5 or 3e-4, or NaN. Up to 15 digits and their power of ten are
 * both exact in a double, so one division rounds as `Number` does, without making a string.
 */
export function plainNumber(text: string, start: number, end: number, decimal: Decimal): number {
  const sign = text.charCodeAt(start);
  const mark = decimal.charCodeAt(0);
  let digits = 0;
  let whole = -1;
  let mantissa = 0;
  let at = sign === MINUS || sign === PLUS ? start + 1 : start;
  for (; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) {
      mantissa = mantissa * 10 + (code - ZERO);
      digits++;
    } else if (code === mark && whole < 0) whole = digits;
    else break;
  }
  const next = text.charCodeAt(at);
  if (digits === 0 || (at < end && next !== LOWER_E && next !== UPPER_E)) return NaN;
  if (at === end && digits < POWERS_OF_TEN.length)
    return (sign === MINUS ? -mantissa : mantissa) / POWERS_OF_TEN[whole < 0 ? 0 : digits - whole];
  const slice = text.slice(start, end);
  const value = Number(decimal === "." ? slice : slice.replace(",", "."));
  return Number.isFinite(value) ? value : NaN;
}

/** What a cell means under each decimal mark: NaN where it is no number. */
export interface NumberText extends Record<Decimal, number> {
  /** A currency, "%" or nothing; or, if it is `worded`, a word in the singular, as a rule in lower case. */
  readonly unit: string;
  readonly worded?: boolean;
}

const SIGN = String.raw`[A-Z]{0,2}\p{Sc}|%|(?:[kK]r|Rs|Fr|руб)\.?|Rp|zł|Kč|Ft|lei|円|元`;
const WORD = String.raw`[\p{L}°℃℉‰][\p{L}°/²³.]{0,11}[23]?(?: \p{L}{2,6}\.?)?`;
const DIGITS = String.raw`[\d.,](?:[\d.,'’ ]*[\d.,])?(?:[eE][-+]?\d+)?`;
/** Signs and brackets stand on either side of a unit: -$3, $-3, ($3) and $(3). Accountants write $- for 0, and 3,- for 3. */
const DECORATED = new RegExp(
  `^([-+( ]{0,3})(${SIGN}|[A-Z]{3}|\\p{L}{1,4}(?= ))?([-+( ]{0,3}?)(?:(${DIGITS})|-)([-) ]{0,3})(${SIGN}|${WORD})?([-)]*)$`,
  "u",
);
const IS_SIGN = new RegExp(`^(?:${SIGN}|)$`, "u");
/** Units that keep their case, since mW and MW would be one. People mix ML with ml, and MHz with mhz. */
const MILLI_OR_MEGA = /^(?:[mM](?:Wh?|[VJNΩ]|Pa)|mHz)$/;
const GROUPED = /^[1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\1)*\d{3}(?!\d)/;
const LONGEST_NUMBER = 100;

/** Whether a currency is written with a decimal point, so that the comma in $15,234 groups thousands. */
export const takesPoint = (unit: string): boolean => /^(?!R\$)[A-Z]*[$£¥₹円元]$/.test(unit);

/** Whether a unit multiplies its number, so that a bare number beside it is of another size. */
export const isScale = (unit = ""): boolean =>
  /^(?:[%‰kmb万]|[mb]n|mio|mrd|lakh|lac|cr|crore|thousand|[mb]illion)$/.test(unit);

let codes: Set<string> | undefined;
const signByCode: Record<string, string> = {};

/** The sign of the currency that a unit is the code of, or the $ of US$. */
function signOf(unit: string): string | undefined {
  codes ??= new Set(Intl.supportedValuesOf("currency"));
  if (!codes.has(unit)) return /^[A-Z]{2}(\p{Sc})$/u.exec(unit)?.[1];
  const style = { style: "currency", currency: unit, currencyDisplay: "narrowSymbol" } as const;
  signByCode[unit] ??= new Intl.NumberFormat("en", style).formatToParts(1)[0].value;
  return signByCode[unit];
}

const isShortFor = (a: string, b: string): boolean => a === signOf(b) || a === b.slice(0, 2) + signOf(b);

/** $, US$ and USD are one unit. */
export const isSameUnit = (a: string, b: string): boolean => a === b || isShortFor(a, b) || isShortFor(b, a);

function ungrouped(digits: string, decimal: Decimal): string {
  const [whole, separator] = GROUPED.exec(digits) ?? [];
  if (!whole || separator === decimal) return digits;
  return whole.replaceAll(separator, "") + digits.slice(whole.length);
}

/** Reads a number as a spreadsheet shows it: 1,234.5, 1 234,5, −3, (3), 3-, $(12), CHF 3.25, 15% or 12 kg. */
export function readNumber(cell: string): NumberText | undefined {
  if (cell.length > LONGEST_NUMBER || !/[-−–\p{Nd}]/u.test(cell)) return undefined;
  // Only the forms of the same digits: full NFKC would also turn 10² into 102.
  const text = cell
    .replace(/[\uFF01-\uFF5E]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−–]/g, "-")
    .replace(/\s+/g, " ")
    .replace(/(\d)[.,]--?(?!\d)/, "$1");
  const match = DECORATED.exec(text);
  if (!match) return undefined;
  const [, first, prefix = "", second, digits, third, suffix = "", fourth] = match;
  const written = suffix || prefix;
  const worded = !IS_SIGN.test(written) && !signOf(written);
  const isCaseless = worded && !MILLI_OR_MEGA.test(written);
  const unit = isCaseless ? written.toLowerCase().replace(/(?<=\p{L}{2})s?\.?$/u, "") : written;
  const signs = `${first + second}0${third + fourth}`.replaceAll(" ", "");
  if (prefix && suffix && !isSameUnit(prefix, suffix)) return undefined;
  if (!(worded ? /^[-+]?0$/ : /^(\+?0|-0|0-|\(0\))$/).test(signs)) return undefined;
  if (!digits) return unit && !worded && signs === "0" ? { ".": 0, ",": 0, unit, worded } : undefined;
  const [point, comma] = ([".", ","] as const).map((decimal) => {
    const plain = (/[-(]/.test(signs) ? "-" : "") + ungrouped(digits, decimal) + (unit === "%" ? "e-2" : "");
    return plainNumber(plain, 0, plain.length, decimal);
  });
  return Number.isNaN(point) && Number.isNaN(comma) ? undefined : { ".": point, ",": comma, unit, worded };
}
