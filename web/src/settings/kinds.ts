import { plainSeed } from "../samples/random.ts";
import { parseDecimal } from "../text/decimal.ts";

/** One row of the settings table: how a value is written in a link or an attribute. */
export interface Setting<T> {
  readonly default: T;
  /** Completes "it must be …". */
  readonly allowed: string;
  /** `undefined` for a bad value. May throw a `RangeError` that says more than `allowed` does. */
  parse(text: string): T | undefined;
  format(value: T): string;
}

/** The value of each setting in a table. */
export type ValuesOf<Table extends Record<string, Setting<unknown>>> = {
  readonly [Name in keyof Table]: Table[Name]["default"];
};

const words = (text: string) => text.split(/[\s,]+/).filter(Boolean);

export function number(
  fallback: number,
  allowed: string,
  accepts: (value: number) => boolean,
): Setting<number> {
  return {
    default: fallback,
    allowed,
    parse(text) {
      const value = /^\s*(infinity|inf|∞)\s*$/i.test(text) ? Infinity : parseDecimal(text);
      return !Number.isNaN(value) && accepts(value) ? value : undefined;
    },
    format: String,
  };
}

export const integer = (fallback: number, low: number, high: number) =>
  number(
    fallback,
    `a whole number from ${low} to ${high}`,
    (n) => Number.isInteger(n) && n >= low && n <= high,
  );

/** Any text. It is kept as it was typed, so that a student's number keeps its zeros. */
export const seed = (maxLength: number): Setting<number | string> => ({
  default: 1,
  allowed: `a number or a name, of at most ${maxLength} characters`,
  parse(value) {
    const typed = text(maxLength).parse(value.trim()) || undefined;
    return typed && String(plainSeed(typed)) === typed ? plainSeed(typed) : typed;
  },
  format: String,
});

export function choice<const T extends string>(fallback: NoInfer<T>, values: readonly T[]): Setting<T> {
  return {
    default: fallback,
    allowed: `one of ${values.join(", ")}`,
    parse: (text) => values.find((value) => value === text.trim().toLowerCase()),
    format: String,
  };
}

/** Names separated by spaces or commas. "none" is the empty list. */
export function names<T extends string>(fallback: readonly T[], values: readonly T[]): Setting<readonly T[]> {
  return {
    default: fallback,
    allowed: `a list from ${values.join(", ")}`,
    parse(text) {
      const given = [...new Set(words(text.toLowerCase()))].filter((word) => word !== "none") as T[];
      return given.every((word) => values.includes(word)) ? given : undefined;
    },
    format: (value) => value.join(" ") || "none",
  };
}

/** As an HTML boolean attribute, except that "false" means what it says. */
export const flag = (): Setting<boolean> => ({
  default: false,
  allowed: "true or false",
  parse: (text) => !/^\s*(false|0|no|off)\s*$/i.test(text),
  format: String,
});

export const text = (maxLength: number): Setting<string> => ({
  default: "",
  allowed: `at most ${maxLength} characters`,
  parse: (value) => (value.length <= maxLength ? value : undefined),
  format: String,
});

/** `count` finite numbers separated by spaces or commas. */
export function numbers<T extends readonly number[]>(
  count: T["length"],
  allowed: string,
  accepts: (values: T) => boolean = () => true,
): Setting<T | null> {
  return {
    default: null,
    allowed,
    parse(value) {
      const values = words(value).map(parseDecimal) as readonly number[] as T;
      return values.length === count && !values.some(Number.isNaN) && accepts(values) ? values : undefined;
    },
    format: (values) => values?.join(" ") ?? "",
  };
}

/** The same setting, unset by default. */
export const optional = <T>(setting: Omit<Setting<T>, "default">): Setting<T | null> => ({
  ...setting,
  default: null,
  format: (value) => (value === null ? "" : setting.format(value)),
});

/** Round slider stops from 10^`from` to 10^`to`. */
export function decades(from: number, to: number): number[] {
  const stops: number[] = [];
  for (let power = from; power < to; power++) {
    stops.push(...[1, 1.3, 1.6, 2, 2.5, 3, 4, 5, 6, 8].map((digits) => Number(`${digits}e${power}`)));
  }
  return [...stops, Number(`1e${to}`)];
}

export const evenly = (from: number, to: number, step: number): number[] =>
  Array.from({ length: Math.round((to - from) / step) + 1 }, (_, i) => Number((from + i * step).toFixed(6)));
