import { invalidData, type Question, show } from "../common/errors.ts";
import { checkLimit } from "../common/limits.ts";
import { finder, isNumber, tidy, uncommented } from "../features/cells.ts";
import { type Conventions, conventionsOf } from "./choose.ts";
import { ColumnScan } from "./column-scan.ts";
import { DATA_LIMITS, GARBLED, isGarbled, question, refuseOver, UTF8_COPY } from "./file.ts";
import { widthsUnder } from "./layout.ts";
import type { CsvOptions, SettledFormat } from "./options.ts";
import { type Column, FEW, profile } from "./profile.ts";
import { fits, isComment, type Row } from "./rows.ts";
import type { Source } from "./sources.ts";

/** Unique names, with one for each column that has none. */
function uniqueNames(given: string[]): string[] {
  const uses = new Map<string, number>();
  return given.map((written, place) => {
    const stem = written || `column ${place + 1}`;
    let name = stem;
    for (let use = (uses.get(stem) ?? 0) + 1; uses.has(name); uses.set(stem, use++))
      name = `${stem} (${use})`;
    uses.set(name, 1);
    return name;
  });
}

/** A table's text. @inline */
export type Cells = { names: string[]; rows: string[][]; lines?: number[]; places?: number[] };

const FOR_MISFITS = "Or set dropIncomplete or typos to leave such rows out.";

type Skipped = { footer?: number; totals: number[] };

/** A source's cells, by column. */
export class Table {
  readonly source: Source;
  readonly layout: Source["layout"];
  readonly options: CsvOptions;
  readonly columns: Column[];
  readonly conventions: Conventions;
  /** The line of each row, and of each that has the wrong number of cells. */
  readonly lines: number[] = [];
  readonly misfits: number[] = [];
  misfit?: Question;
  /** About the table as a whole. */
  readonly questions: Question[];
  readonly notes: string[] = [];

  /** `skipped` is what earlier passes found to be no data: the line that a footer starts on, and those of totals. */
  constructor(source: Source, options: CsvOptions, skipped: Skipped = { totals: [] }) {
    [this.source, this.layout, this.options] = [source, source.layout, options];
    const { delimiter, width, header, firstLine, hasTitle, doubt } = this.layout;
    this.questions = doubt ? [doubt] : [];
    const rows = source.capacity - firstLine - 1;
    checkLimit(rows, DATA_LIMITS.rows, "rows", "Take a sample of them.");
    checkLimit(rows * width, DATA_LIMITS.cells, "cells", "Take a sample of the rows.");
    const scans = Array.from({ length: width }, () => new ColumnScan(source.capacity));
    const [{ footer, totals }, unit] = [skipped, source.unit.toLowerCase()];
    this.#read(scans, skipped);
    if (hasTitle) this.notes.push(`The table starts on ${unit} ${firstLine}; what stands above was skipped.`);
    const others = totals.length > 1 ? ` and ${totals.length - 1} more` : "";
    if (totals[0]) this.notes.push(`The totals on ${unit} ${totals[0]}${others} were left out.`);
    if (footer) this.notes.push(`The footer, from ${unit} ${footer} on, was skipped.`);
    if (this.lines.length === 0) {
      refuseOver(this.questions.concat(this.misfit ?? []));
      throw invalidData("The file has no rows of data.", { line: firstLine });
    }

    const findKnown = options.schema && finder(options.schema.columns);
    const written = scans.map((_, position) => {
      const name = tidy(header?.[position] ?? "");
      const keepsHash = findKnown ? findKnown(name) !== undefined : position > 0 || unit !== "line";
      return keepsHash ? name : uncommented(name);
    });
    const garbled = written.find((name) => isGarbled(name) && !options.schema?.columns.includes(name));
    const reason = `In the column names: ${show(garbled)} ${GARBLED}`;
    if (garbled) this.questions.push(question(reason, { line: firstLine, option: "encoding" }, UTF8_COPY));
    // With no names to go by, an empty column must hold its place.
    const byPosition = !header && widthsUnder(options.schema).includes(width);
    const kept = [...scans.keys()].filter(
      (at) => byPosition || written[at] !== "" || !scans[at].hasOnly((cell) => !cell),
    );
    const names = uniqueNames(kept.map((at) => written[at]));
    const [count, gaps] = [this.lines.length, new Set(options.gaps)];
    this.columns = kept.map((at, place) => profile(names[place], at, scans[at], count, gaps));
    this.conventions = conventionsOf(this.columns, delimiter, options);
  }

  get format(): SettledFormat {
    const { delimiter, decimal = ".", dateOrder } = this.conventions;
    return { delimiter, decimal, header: this.layout.header !== undefined, ...(dateOrder && { dateOrder }) };
  }

  /** A question about one cell. */
  ask(column: Column, row: number, fault: string, option: string, remedy: string): Question {
    const [{ unit }, line] = [this.source, this.lines[row]];
    const place = { line, column: this.columns.indexOf(column), ...(unit !== "Line" && { row: line - 1 }) };
    return question(`${unit} ${line}, column ${show(column.name)}: ${fault}`, { ...place, option }, remedy);
  }

  /** The text of the rows on some lines, which must ascend. */
  cellsOf(lines: number[]): Cells {
    const rows: string[][] = [];
    this.#reread(lines, ({ cells }) => rows.push(this.columns.map(({ position }) => cells[position])));
    return { names: this.columns.map(({ name }) => name), rows };
  }

  /** Every row from the header on, as it was written. There are no names if there is no header. */
  allCells(): Cells {
    const [{ header = [], firstLine, width }, all]: [Table["layout"], Row[]] = [this.layout, []];
    this.source.forEachRow((row) => all.push(row), firstLine || 1, true);
    const written = header.length > 0 && firstLine > 0 ? (all.shift() as Row).cells : [...header];
    while (all.at(-1)?.used === 0 && firstLine > 0) all.pop();
    const rows = all.map(({ cells }) => cells.concat(Array(Math.max(0, width - cells.length)).fill("")));
    const names = written.length < header.length ? ["", ...written] : written;
    return { names, rows, lines: all.map(({ line }) => line) };
  }

  /** Reads columns again with every cell as it is written, where their plain values do not settle the meaning. */
  rescanAsText(columns: Column[]): void {
    for (const column of columns) column.scan = new ColumnScan(this.lines.length, true);
    this.#reread(columns.length > 0 ? this.lines : [], ({ cells, values }, row) => {
      for (const { scan, position } of columns) scan.add(row, cells[position], values?.[position]);
    });
  }

  #reread(lines: number[], visit: (row: Row, place: number) => void): void {
    let place = 0;
    this.source.forEachRow((row) => {
      if (row.line === lines[place]) visit(row, place++);
      return place < lines.length;
    });
  }

  #read(scans: ColumnScan[], { footer = Infinity, totals }: Skipped): void {
    const [{ delimiter, width, header, firstLine }, { unit }] = [this.layout, this.source];
    const [skipped, start] = [new Set(totals), header ? firstLine + 1 : firstLine];
    // Files that were joined repeat their header. But a few numbers, such as the names 0 and 1, recur as data.
    const names = width <= FEW && header?.every(isNumber) ? undefined : header;
    const isHeader = ({ cells }: Row) => names?.every((name, at) => name === cells[at]);
    this.source.forEachRow((row) => {
      const { cells, values, line, used } = row;
      if (line < start || line >= footer || (totals.length > 0 && skipped.has(line))) return;
      if (unit !== "Record" && (isHeader(row) || (width > 1 && isComment(row)))) return;
      if (fits(row, width)) {
        const place = this.lines.push(line) - 1;
        for (let at = 0; at < width; at++) scans[at].add(place, cells[at], values?.[at]);
      } else if (this.misfits.push(line) === 1) {
        const has = `${unit} ${line} has ${used > width ? used : cells.length} of the table's ${width} cells.`;
        const advice = `Put a cell that holds ${show(delimiter)} in quotes.`;
        const reason = `${has} ${used > width ? advice : "Complete or remove it."}`;
        this.misfit = question(reason, { line, option: "dropIncomplete" }, FOR_MISFITS);
      }
    });
  }
}
