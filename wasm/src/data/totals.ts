// Rows under the header that are no data: totals, which are known by their sums, and a footer.
import { isNumber, isWord } from "./cells.ts";
import { readDate } from "./dates.ts";
import { decode } from "./decode.ts";
import type { CsvOptions } from "./options.ts";
import { fits, isComment, type Row } from "./rows.ts";
import type { Source } from "./sources.ts";
import { Table } from "./table.ts";

/** How many of the last rows, or at most of the last cells, a footer is looked for in. */
const TAIL = { rows: 300, cells: 30_000 };

const isQuantity = (cell = ""): boolean => isNumber(cell) || readDate(cell) !== undefined;

/** The line that a footer starts on, if there is one. */
function findFooter({ source, lines, layout: { width } }: Table): number | undefined {
  const rows: Row[] = [];
  const from = lines.at(-Math.ceil(Math.min(TAIL.rows, TAIL.cells / width))) ?? lines[0];
  source.forEachRow((row) => isComment(row) || rows.push(row), from);
  const judged = rows.filter((row) => fits(row, width)).slice(0, 5);
  const places = [...Array(width).keys()].filter((at) => judged.some(({ cells }) => isQuantity(cells[at])));
  const held = ({ cells }: Row): number => places.filter((at) => isQuantity(cells[at])).length;
  const hasWords = ({ cells }: Row): boolean => places.some((at) => isWord(cells[at]));
  // A spreadsheet gives a remark all of its cells. But in a table of two columns, one gap is just a gap.
  const isShort = (row: Row, most = places.length > 1 ? 2 : 1): boolean =>
    !fits(row, width) || row.cells.filter(Boolean).length <= (width > 2 ? most : Number(hasWords(row)));
  const isRemark = (row: Row) => 2 * held(row) <= places.length && (isShort(row) || hasWords(row));
  const isApart = (at: number): boolean => rows[at].line > rows[at - 1].line + 1;
  // A footer stands below an empty line, or else holds nothing but sentences where quantities belong.
  const remarks = rows.findLastIndex((row) => !isRemark(row)) + 1;
  const sentences = rows.findLastIndex((row) => places.length === 0 || held(row) > 0 || !isShort(row, 1)) + 1;
  const opens = (row: Row, at: number): boolean => {
    const place = row.cells.findIndex(Boolean);
    const [first, above] = [row.cells[place], rows.slice(0, at).map(({ cells }) => cells[place] ?? "")];
    // Under other sentences, it may be a text that awaits its prediction.
    if (above.includes(first) || (fits(row, width) && /\s.*\s/.test(above[0]))) return false;
    return (isApart(at) && !isApart(at - 1)) || (at >= sentences && isWord(first) && /[\s:]/.test(first));
  };
  return rows.find((row, at) => remarks > 0 && at >= Math.max(remarks, 2) && opens(row, at))?.line;
}

/** For the totals that are not plain sums. */
const LABEL = /^(?:grand |sub)?(?:total[es]?|sum|summe|gesamt|somme|suma|average|mean|итого|合计|合計):?$/i;
/** How far a total may be from the sum of numbers that were rounded. A row that looks like the others must be nearer. */
const ROUNDING = { marked: 2e-3, unmarked: 2e-4 };
/** A total may be followed by as many more rows of its kind, such as a mean and a count. */
const SUMMARIES = 3;

type Sum = { values: Float64Array; sum?: number; largest?: number; terms?: number };

const withRows = (sums: Sum[], from: number, to: number): Required<Sum>[] =>
  sums.map(({ values, sum = 0, largest = 0, terms = 0 }) => {
    for (let row = from; row < to; row++) {
      if (values[row] === 0 || !Number.isFinite(values[row])) continue;
      sum += values[row];
      largest = Math.max(largest, Math.abs(values[row]));
      terms++;
    }
    return { values, sum, largest, terms };
  });

/** Whether a row holds some sums, in so many columns and of so many terms that it is no chance. */
function holds(row: number, sums: Required<Sum>[], isMarked: boolean, fewest = 3): boolean {
  const filled = sums.filter(({ values }) => Number.isFinite(values[row]) && values[row] !== 0);
  const within = isMarked ? ROUNDING.marked : ROUNDING.unmarked;
  const hits = filled.filter((at) => at.terms >= fewest && Math.abs(at.values[row] / at.sum - 1) <= within);
  // Each of 1, 2, 4, 8 … is nearly the sum of those before, and a sum with signs may be no larger than a term.
  const striking = hits.filter(({ sum, largest }) => Math.abs(sum) > (hits.length > 1 ? 1 : 2) * largest);
  const evidence = striking.reduce((all, { terms }) => all + terms, 0);
  // The other columns may hold means, ratios or years.
  return hits.length >= Math.max(1, filled.length / (evidence >= 20 ? 10 : 2)) && (isMarked || evidence >= 5);
}

/** The rows that sum others: at the end, at the top, or under each group. */
function findTotals(table: Table): number[] {
  const [{ columns }, rows] = [table, table.lines.length];
  const uses = columns.flatMap((column) => (column.type === "number" ? { column, type: column.type } : []));
  const numbers = decode(table, uses);
  /** Whether a row has a gap where few have, or a word that is unlike the others of its column. */
  const isMarked = (row: number): boolean =>
    columns.some((column) => {
      const { cell = "0", count = 0 } = column.scan.textAt(row) ?? {};
      if (cell === "" || LABEL.test(cell)) return 2 * count < rows;
      if (column.type === "text") return count === 1 && !column.mostlyUnique;
      return column.type !== "free-text" && count > 0 && isWord(cell) && !/\d/.test(cell);
    });
  const from = (first: number): number[] => Array.from({ length: rows - first }, (_, at) => first + at);
  const last = Math.max(-1, ...numbers.map(({ values }) => values.findLastIndex(Number.isFinite)));
  if (last < 2) return [];
  let first = last;
  while (first > Math.max(2, last - SUMMARIES) && isMarked(first)) first--;
  const middle = withRows(numbers, 1, first);
  for (let row = first, above = withRows(middle, 0, 1); row <= last; above = withRows(above, row, ++row))
    if (holds(row, above, isMarked(row))) return from(row);
  if (holds(0, withRows(middle, first, rows), isMarked(0))) return [0];
  if (!isMarked(last)) return [];

  // A row in the middle may be a sum by chance, so subtotals count only if they account for the whole table.
  const found: number[] = [];
  for (let row = 1, group = withRows(numbers, 0, 1); row <= last; row++) {
    const isSum = holds(row, group, true, 1) && isMarked(row);
    if (isSum) found.push(row);
    group = isSum ? withRows(numbers, 0, 0) : withRows(group, row, row + 1);
  }
  const end = found.at(-1) ?? 0;
  if (found.length > 1 && end >= first) return [...found, ...from(end + 1)];
  // Where rows are withheld, nothing adds up. The label is then alone of its kind, or has a column to itself.
  const { scan, distinct } = columns.slice(0, -1).find((one) => one.scan.textAt(last)?.cell) ?? {};
  const label = scan?.textAt(last);
  if (!label || !LABEL.test(label.cell) || label.count > (distinct === 1 ? rows / 2 : 1)) return [];
  return from(0).filter((row) => scan?.textAt(row) === label || row > last);
}

/** A source's rows of data. What is no data shows only once they are read, and must have no say in any grammar. */
export function openTable(source: Source, options: CsvOptions): [table: Table, totals: number[]] {
  let table = new Table(source, options);
  if (source.unit === "Record") return [table, []];
  const footer = findFooter(table);
  if (footer) table = new Table(source, options, { footer, totals: [] });
  const totals = findTotals(table).map((row) => table.lines[row]);
  return [totals.length > 0 ? new Table(source, options, { footer, totals }) : table, totals];
}
