import { cellOf } from "../features/cells.ts";
import { plainStamp } from "../features/dates.ts";
import type { Cell } from "../features/grammar.ts";
import { type Decimal, plainNumber, readNumber } from "../features/numbers.ts";

/** A cell's text, stored once however often it occurs. */
export type Text = Cell & { readonly firstRow: number; count: number };

/** A column that has shown this many different texts and nothing plain is not tried further. */
const ENOUGH_TEXTS = 50;

/**
 * Collects a column as it is parsed. Plain numbers or time stamps, whichever come first, are kept as values, so that a
 * large file makes no lasting strings. Everything else is a place in `texts`, and with `asText` those are too.
 */
export class ColumnScan {
  /** A value for each row; where `isText` is set, a place in `texts`. */
  readonly values: Float64Array;
  readonly isText: Uint8Array;
  readonly texts: Text[] = [];
  plain?: "number" | "date";
  plainCount = 0;
  /** The decimal mark of the plain numbers, and how many of them it cannot be the thousands separator of. */
  mark?: Decimal;
  certain = 0;
  /** Whether a whole plain number loses digits as a value: the zeros of 007, or the last of a long identifier. */
  losesDigits = false;
  /** How many of its cells were booleans in a record. */
  booleans = 0;
  /** The first row in which a record held an array or an object. */
  nested?: number;
  readonly #places = new Map<unknown, number>();
  #asText: boolean;

  constructor(capacity: number, asText = false) {
    [this.values, this.isText, this.#asText] = [new Float64Array(capacity), new Uint8Array(capacity), asText];
  }

  textAt(row: number): Text | undefined {
    return this.isText[row] ? this.texts[this.values[row]] : undefined;
  }

  hasOnly(test: (cell: string) => boolean): boolean {
    return this.plainCount === 0 && this.texts.every(({ cell }) => test(cell));
  }

  /** `own` is a record's value. If that is a number, no decimal mark applies to it. */
  add(row: number, cell: string, own?: unknown): void {
    const typed = Number.isFinite(own) ? (own as number) : undefined;
    // Digits, signs and marks come before the colon.
    if (!this.#asText && cell !== "" && cell.charCodeAt(0) < 58 && this.#addPlain(row, cell, typed)) return;
    let place = this.#places.get(typed ?? cell);
    if (place === undefined) {
      const number = typed === undefined ? readNumber(cell) : { ".": typed, ",": typed, unit: "" };
      place = this.texts.push({ cell, number, date: undefined, firstRow: row, count: 0 }) - 1;
      this.#places.set(typed ?? cell, place);
      this.#asText ||= this.plainCount === 0 && place > ENOUGH_TEXTS;
    }
    if (typeof own === "boolean") this.booleans++;
    else if (own && typeof own !== "string" && cellOf(own) === undefined) this.nested ??= row;
    this.texts[place].count++;
    this.values[row] = place;
    this.isText[row] = 1;
  }

  #addPlain(row: number, cell: string, typed?: number): boolean {
    const plain = this.plain ?? (cell[13] === ":" ? "date" : "number");
    const mark = this.mark ?? (cell.includes(",") ? "," : ".");
    const value = plain === "date" ? plainStamp(cell) : (typed ?? plainNumber(cell, 0, cell.length, mark));
    if (Number.isNaN(value)) return false;
    this.values[row] = value;
    this.plain = plain;
    this.plainCount++;
    if (plain === "date" || typed !== undefined) return true;
    if ((this.mark && !Number.isInteger(value)) || cell.includes(mark)) {
      this.mark = mark;
      // The mark in 1.234 may separate thousands, unlike those in 0.123, 1234.567, 1.23 and 1.2e2.
      const size = cell.at(-4) === mark && cell[cell.length - 2] <= "9" ? Math.abs(value) : 0;
      if (size < 1 || size >= 1000) this.certain++;
    } else
      this.losesDigits ||= cell[0] === "0" ? cell.length > 1 : cell.length > 15 && Math.abs(value) >= 2 ** 53;
    return true;
  }
}
