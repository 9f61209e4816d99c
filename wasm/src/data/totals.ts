// Rows under the header that are no data: totals, which are known by their sums or means, and a footer.
import { isNumber, isWord, tidy } from "../features/cells.ts";
import { readDate } from "../features/dates.ts";
import { decode } from "./decode.ts";
import type { CsvOptions } from "./options.ts";
import { fits, isComment, type Row } from "./rows.ts";
import type { Source } from "./sources.ts";
import { Table } from "./table.ts";

/** How many of the last rows, or at most of the last cells, a footer is looked for in. */
const TAIL = { rows: 300, cells: 30_000 };

const isQuantity = (cell = ""): boolean => isNumber(cell) || readDate(cell) !== undefined;
const wordsIn = (cell: string): number => cell.split(/\s/).length;

/** The line that a footer starts on, if there is one. */
function findFooter({ source, lines, options, layout: { width } }: Table, known: Set<string>) {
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
  const sharesCategory = (row: Row): boolean =>
    row.cells.some(
      (cell, at) => isWord(cell) && judged.some((other) => other !== row && other.cells[at] === cell),
    );
  const isData = (row: Row): boolean =>
    row.cells.some((cell) => known.has(tidy(cell))) ||
    (held(row) > 1 && isQuantity(row.cells[0])) ||
    (held(row) > 0 && !row.cells.slice(0, width).includes("") && sharesCategory(row));
  const isRemark = (row: Row) => 2 * held(row) <= places.length && (isShort(row) || hasWords(row));
  const isApart = (at: number): boolean => rows[at].line > rows[at - 1].line + 1;
  // A footer stands below an empty line, or else holds nothing but sentences where quantities belong.
  const remarks = rows.findLastIndex((row) => !isRemark(row)) + 1;
  const sentences = rows.findLastIndex((row) => places.length === 0 || held(row) > 0 || !isShort(row, 1)) + 1;
  const opens = (row: Row, at: number): boolean => {
    const place = row.cells.findIndex(Boolean);
    const [first, above] = [row.cells[place], rows.slice(0, at).map(({ cells }) => cells[place] ?? "")];
    // Under other sentences, or names that are as long, it may be one of them that awaits its prediction.
    const areNames = options.schema && above.some((one) => isWord(one) && wordsIn(one) >= wordsIn(first));
    const isOneOfThem = fits(row, width) && (wordsIn(above[0]) > 2 || (areNames && !hasWords(row)));
    if (above.includes(first) || isOneOfThem) return false;
    return (isApart(at) && !isApart(at - 1)) || (at >= sentences && isWord(first) && /[\s:]/.test(first));
  };
  const earliest = Math.max(2, remarks, rows.findLastIndex((row) => fits(row, width) && isData(row)) + 1);
  return rows.find((row, at) => remarks > 0 && at >= earliest && opens(row, at))?.line;
}

/** For the totals that are not plain sums. */
const LABEL = /^(?:grand |sub)?(?:total[es]?|sum|summe|gesamt|somme|suma|average|mean|итого|合计|合計):?$/i;
/** How far a total may be from the sum of numbers that were rounded. A row that looks like the others must be nearer. */
const ROUNDING = { marked: 2e-3, unmarked: 2e-4 };
/** A total may be followed by as many more rows of its kind, such as a mean and a count. */
const SUMMARIES = 3;
/** How many terms, over all columns, make sums unlikely to be chance, and how many leave no doubt. */
const TERMS = { likely: 5, sure: 20 };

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

/** Whether a `share` of a row's numbers are sums, of at least `fewest` terms each and `needed` in all. A marked row needs 0. */
function holds(row: number, sums: Required<Sum>[], needed: number, share: number, fewest = 3): boolean {
  const isNear = (a: number, b: number) => Math.abs(a / b - 1) <= ROUNDING[needed ? "unmarked" : "marked"];
  const filled = sums.filter(({ values, sum }) => Number.isFinite(values[row]) && (values[row] || sum));
  const hits = filled.filter(({ values, sum, terms }) => terms >= fewest && isNear(values[row], sum));
  // Each of 1, 1, 2, 4 … is the sum of those before, and a sum with signs may be no larger than a term.
  const evidence = hits
    .filter(({ sum, largest }) => !isNear(sum, 2 * largest))
    .filter(({ sum, largest }) => Math.abs(sum) > (hits.length > 1 ? 1 : 2) * largest)
    .reduce((all, { terms }) => all + terms, 0);
  // The other columns may hold means, ratios or years.
  return (
    hits.length >= Math.max(1, filled.length * (evidence >= TERMS.sure ? 0.1 : share)) && evidence >= needed
  );
}

/** The most that the chance may be of a row of data lying as near to the means as a row that is taken for them. */
const CHANCE = { marked: 1e-2, unmarked: 1e-4 };
const DECIMALS = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/** Whether each number in a row is the mean of those above it, to its last digit, and that is rarer than `chance`. */
function holdsMeans(row: number, columns: Sum[], chance: number): boolean {
  const tests: ((row: number) => boolean)[] = [];
  let likelihood = 1;
  for (const { values } of columns.filter(({ values }) => Number.isFinite(values[row]))) {
    const [value, above] = [values[row], values.subarray(0, row).filter(Number.isFinite)];
    const mean = above.reduce((sum, one) => sum + one, 0) / above.length;
    const step = 10 ** -(DECIMALS.find((digits) => +value.toFixed(digits) === value) ?? DECIMALS.length);
    const isNear = (at: number): boolean => Math.abs(values[at] - mean) < step + 1e-12 * Math.abs(mean);
    if (!isNear(row)) return false;
    const spread = Math.sqrt(above.reduce((sum, one) => sum + (one - mean) ** 2, 0) / above.length);
    likelihood *= Math.min(1, step / spread);
    tests.push(isNear);
  }
  // Columns that move together are less evidence than their product says, and then other rows are as near.
  return (
    likelihood <= chance && !columns[0].values.some((_, at) => at < row && tests.every((test) => test(at)))
  );
}

/** The rows that sum or average others: at the end, at the top, or under each group. */
function findTotals(table: Table, known: Set<string>): number[] {
  const [{ columns, options }, rows] = [table, table.lines.length];
  const uses = columns.flatMap((column) => (column.type === "number" ? { column, type: column.type } : []));
  const numbers = decode(table, uses);
  /** Whether a row has a word that is unlike the others of its column, or a gap where few have. */
  const isMarked = (row: number): boolean =>
    columns.some(({ scan, type, mostlyUnique }) => {
      const { cell = "", count = 0 } = scan.textAt(row) ?? {};
      if (count === 0 || known.has(tidy(cell)) || (options.schema && cell === "" && type === "number"))
        return false;
      if (cell === "" || LABEL.test(cell)) return 2 * count < rows;
      if (type === "text") return count === 1 && !mostlyUnique;
      return type !== "free-text" && isWord(cell) && !/\d/.test(cell);
    });
  // Under a schema each row awaits its prediction, and a total that gets one does no harm.
  const needed = (row: number): number => (isMarked(row) ? 0 : options.schema ? TERMS.sure : TERMS.likely);
  // The centre of a designed experiment holds means too, but has no name of its own.
  const isNamed = (row: number): boolean =>
    !options.schema &&
    columns.some(({ scan, type }) => type.endsWith("text") && scan.textAt(row)?.count === 1);
  const isMean = (row: number): boolean =>
    isMarked(row)
      ? holdsMeans(row, numbers, CHANCE.marked)
      : isNamed(row) && holdsMeans(row, numbers, CHANCE.unmarked);
  const from = (first: number): number[] => Array.from({ length: rows - first }, (_, at) => first + at);
  const last = Math.max(-1, ...numbers.map(({ values }) => values.findLastIndex(Number.isFinite)));
  if (last < 2) return [];
  let first = last;
  while (first > Math.max(2, last - SUMMARIES) && isMarked(first)) first--;
  const middle = withRows(numbers, 1, first);
  const isTotal = (row: number, sums: Required<Sum>[]) =>
    holds(row, sums, needed(row), options.schema ? 1 : 0.5);
  for (let row = first, above = withRows(middle, 0, 1); row <= last; above = withRows(above, row, ++row))
    if (isTotal(row, above) || isMean(row)) return from(row);
  if (isTotal(0, withRows(middle, first, rows))) return [0];
  if (!isMarked(last)) return [];

  // A row in the middle may be a sum by chance, so subtotals count only if they account for the whole table.
  const found: number[] = [];
  for (let row = 1, group = withRows(numbers, 0, 1); row <= last; row++) {
    const isSum = holds(row, group, 0, 0.5, options.schema ? 3 : 1) && isMarked(row);
    if (isSum) found.push(row);
    group = isSum ? withRows(numbers, 0, 0) : withRows(group, row, row + 1);
  }
  const end = found.at(-1) ?? 0;
  if (found.length > 1 && end >= first) return [...found, ...from(end + 1)];
  // Where rows are withheld, nothing adds up. The label is then alone of its kind, or has a column to itself.
  const { scan, distinct } = columns.slice(0, -1).find((one) => one.scan.textAt(last)?.cell) ?? {};
  const { cell = "", count = 0 } = scan?.textAt(last) ?? {};
  if (!LABEL.test(cell) || known.has(cell) || count > (distinct === 1 ? rows / 2 : 1)) return [];
  return from(0).filter((row) => scan?.textAt(row)?.cell === cell || row > last);
}

/** A source's rows of data. What is no data shows only once they are read, and must have no say in any grammar. */
export function openTable(source: Source, options: CsvOptions): [table: Table, totals: number[]] {
  let table = new Table(source, options);
  if (source.unit === "Record") return [table, []];
  // What a model knows as a category is no label and no remark, even if it is "Total".
  const { features = [], target } = options.schema ?? {};
  const known = new Set([...features, target].flatMap((column) => column?.categories ?? []).filter(Boolean));
  const footer = findFooter(table, known);
  if (footer) table = new Table(source, options, { footer, totals: [] });
  const totals = findTotals(table, known).map((row) => table.lines[row]);
  return [totals.length > 0 ? new Table(source, options, { footer, totals }) : table, totals];
}
