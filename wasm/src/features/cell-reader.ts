/** One value of a record as columns of X. It goes by the schema alone, so a row's answer never depends on its batch. */
import { show } from "../common/errors.ts";
import type { Schema, SchemaColumn } from "../common/schema.ts";
import { cellOf, finder, isGap, tidy } from "./cells.ts";
import { readDate } from "./dates.ts";
import { partsOf, quantityReader, type Rules, TYPO } from "./grammar.ts";
import { readNumber, takesPoint } from "./numbers.ts";
import type { RowWriter } from "./rows.ts";
import { textReader } from "./weights.ts";

/** Gives the reason if the value cannot be read. */
export type CellReader = (value: unknown, out: RowWriter) => string | undefined;

/** The ways in which a cell may be written. The first is how the column was written in training, if that is known. */
type Ways = [known: Rules | undefined, ...others: Rules[]];

function waysOfNumber(cell: string, { grammar = {} }: SchemaColumn, schema: Schema): Ways {
  const number = readNumber(cell);
  // A unit may be left out, and a sign may be added.
  const unit = number?.unit && (grammar.unit ?? (number.worded ? "" : number.unit));
  const [point, comma] = ([".", ","] as const).map((decimal) => ({
    ...grammar,
    decimal,
    unit,
    takesBooleans: true,
  }));
  const mark = grammar.decimal ?? schema.decimal;
  // A file between semicolons says little of how a program writes 1.234.
  if (mark && schema.delimiter === ",") return [mark === "." ? point : comma, point, comma];
  return [(mark !== "," && !cell.includes(",")) || takesPoint(unit ?? "") ? point : undefined, point, comma];
}

function waysOfDate(cell: string, { grammar = {}, date }: SchemaColumn, schema: Schema): Ways {
  const asVersion2 = schema.version !== 3;
  const clock = date?.[0] === "hour" ? (grammar.clock ?? "h:mm") : undefined;
  const [known, ...others] = [
    grammar.dateOrder ?? schema.dateOrder,
    ...(readDate(cell)?.orders ?? ["dmy" as const]),
  ].map((dateOrder) => ({ ...grammar, clock, dateOrder, asVersion2, byForm: asVersion2 }));
  return [known.dateOrder && known, ...others];
}

function quantityCells(column: SchemaColumn, schema: Schema): CellReader {
  const [type, waysOf] = column.date ? (["date", waysOfDate] as const) : (["number", waysOfNumber] as const);
  const [parts, readPlain] = [partsOf(column), quantityReader(type, column.grammar ?? {})];
  return (value, out) => {
    let meaning: number;
    if (type === "number" && Number.isFinite(value)) meaning = readPlain(value as number);
    else {
      const cell = (cellOf(value) as string).trim();
      const [known, ...others] = waysOf(cell, column, schema).map((rules) =>
        rules ? quantityReader(type, rules)({ cell }) : TYPO,
      );
      const meanings = new Set(known === TYPO ? others.filter((other) => other !== TYPO) : [known]);
      if (meanings.size > 1)
        return `${show(cell)} can be read in two ways. Give it as a ${column.date ? "Date" : type}.`;
      if (meanings.size === 0) return `${show(cell)} is not a ${type} like those of training.`;
      [meaning] = meanings;
    }
    for (let at = 0; at < parts.length; at++) out.put(at, parts[at](meaning));
    return undefined;
  };
}

export function cellReader(column: SchemaColumn, schema: Schema): CellReader {
  const { categories, terms, grammar, verbatim } = column;
  if (!categories && !terms) return quantityCells(column, schema);
  const [find, readText] = [finder(categories ?? []), terms && textReader(column)];
  const isMissing = (cell: string) => !verbatim && (isGap(cell) || grammar?.gaps?.map(String).includes(cell));
  return (value, out) => {
    const cell = (cellOf(value) as string).trim();
    const place = readText ? undefined : find(tidy(cell));
    if (place !== undefined) out.put(place, 1);
    else if (readText && !isMissing(cell)) readText(cell, out);
    return undefined;
  };
}
