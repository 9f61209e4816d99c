import { SvmError } from "../common/errors.ts";
import { checkLimit } from "../common/limits.ts";
import { isNumber } from "../features/cells.ts";
import { readNumber } from "../features/numbers.ts";
import { DATA_LIMITS } from "./file.ts";
import { fits, isComment, type Row, type Rows, rowsOf } from "./rows.ts";

/** The first rows of a file, under one delimiter. */
export type Sample = ReturnType<typeof sampleOf>;

/** A tie goes to the earlier, because commas and spaces also occur inside cells. */
const DELIMITERS = ["\t", ";", "|", ",", " "];
const SAMPLE = { rows: 100, cells: 100_000, characters: 4_000_000, judgedColumns: 50 };

/** The text that `SAMPLE.rows` rows can be expected in, ending with a whole line. */
function headOf(text: string): string {
  let end = 0;
  for (let lines = 0; lines < 20 * SAMPLE.rows && end < SAMPLE.characters; lines++)
    end = text.indexOf("\n", end) + 1 || text.length;
  return text.slice(0, end);
}

/** The number of cells that most rows have, less the empty ones that all of those end with. */
function widthOf(rows: Row[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  // Between two equally common lengths, a title's is the one with a single cell, and a header's comes first.
  const [usual] = [...counts].sort((a, b) => b[1] - a[1] || Number(a[0] === 1) - Number(b[0] === 1));
  return Math.max(0, ...rows.filter((row) => row.cells.length === usual[0]).map((row) => row.used));
}

/** The first of the rows that `forEach` visits, and how many more of them, `below`, were taken for a footer. */
export function sampleOf(delimiter: string, forEach: Rows) {
  const rows: Row[] = [];
  let cells = 0;
  try {
    forEach((row) => {
      cells += row.cells.length;
      return isComment(row) || (rows.push(row) < SAMPLE.rows && (cells < SAMPLE.cells || rows.length < 10));
    });
  } catch (error) {
    // Under a wrong delimiter, quotes look stray. Under the right one, the full reading reports them.
    if (!(error instanceof SvmError)) throw error;
  }
  // A long footer must not outvote its table. It has few numbers, and fewer cells unless the table is long too.
  const numbers = rows.map(({ cells }) => cells.slice(0, SAMPLE.judgedColumns).filter(isNumber).length);
  const most = Math.max(...numbers);
  const head = rows.slice(0, numbers.findLastIndex((count) => 2 * count > most) + 1);
  const tail = rows.slice(head.length);
  const isLong = delimiter !== " " && head.length > 2 && 2 * tail.length > head.length;
  const kept = isLong && widthOf(tail) < widthOf(head) + Number(head.length > 8) ? head : rows;
  return { delimiter, rows: kept, width: widthOf(kept), below: rows.length - kept.length };
}

const sampleWith = (head: string, delimiter: string) => sampleOf(delimiter, rowsOf(head, delimiter));

/** Whether a cell holds the signs of another delimiter than the one that it was split at. */
function isUnsplit(cell: string, delimiter: string): boolean {
  // "1, 2, a" has its commas for a delimiter, and "a b;c d" its semicolons.
  if (delimiter === " ") return /[;|]|,(?!\d)/.test(cell);
  // Aligned numbers may be followed by a tab, and then a name.
  return delimiter === "\t" && /^[-+\d.e?]+( +[-+\d.e?]+)+$/.test(cell) && / {2}|\..* .*\./.test(cell);
}

/** A row counts if it has the usual width, and up to twice as much if its cells are numbers. A footer counts too. */
function score({ rows, width, delimiter, below }: Sample): number {
  if (width < 2) return 0;
  const total = rows.reduce((sum, row) => {
    const judged = row.cells.slice(0, Math.min(width, SAMPLE.judgedColumns));
    const isSplit = fits(row, width) && !judged.some((cell) => isUnsplit(cell, delimiter));
    return isSplit ? sum + 1 + judged.filter(isNumber).length / judged.length : sum;
  }, below);
  return delimiter === " " ? total / 2 : total;
}

/** How many rows have the usual width, and no comma at the edge of a cell. */
const evenRows = ({ rows, width }: Sample): number =>
  rows.filter((row) => fits(row, width) && !row.cells.some((cell) => /^,|,$/.test(cell))).length;

function hasDecimalCommas({ rows }: Sample): boolean {
  const cells = rows
    .flatMap(({ cells }) => cells.slice(0, SAMPLE.judgedColumns))
    .filter((cell) => cell.includes(","));
  return 2 * cells.filter((cell) => readNumber(cell)).length >= cells.length;
}

/** Split at commas, cents and postcodes look like columns of numbers, which must not outweigh an even split at another sign. */
function isOutdone(commas: Sample, other: Sample): boolean {
  if (commas.delimiter !== "," || ", ".includes(other.delimiter) || other.width < 2) return false;
  const [own, rival] = [commas, other].map(evenRows);
  return (rival > own && rival === other.rows.length) || (rival >= own && hasDecimalCommas(other));
}

/** `onlyColumn` says whether a line is the name of the one column that the caller needs. */
export function sampleTable(text: string, delimiter?: string, onlyColumn?: (name: string) => boolean) {
  const head = headOf(text);
  const declared = delimiter ?? /^"?sep=([^"\n\uFEFF])"?\n/i.exec(head)?.[1];
  const longest = head.split("\n").reduce((most, line) => Math.max(most, line.length), 0);
  checkLimit(longest, 100 * DATA_LIMITS.columns, "characters on one line", "Is this file a table?");
  if (declared) return sampleWith(head, declared);
  const unsplit = sampleWith(head, DELIMITERS[0]);
  if (unsplit.width === 1 && unsplit.rows.some(({ cells }) => onlyColumn?.(cells.join("")))) return unsplit;
  const samples = DELIMITERS.filter((d) => head.includes(d)).map((d) => sampleWith(head, d));
  const scores = samples.map((sample) =>
    samples.some((other) => isOutdone(sample, other)) ? 0 : score(sample),
  );
  const best = Math.max(0, ...scores);
  if (best > 0) return samples[scores.indexOf(best)];
  // One column, perhaps with a separator after each cell.
  return samples.find(({ delimiter, width }) => delimiter !== " " && width === 1) ?? unsplit;
}
