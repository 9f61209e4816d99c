import { invalidData, type SvmErrorDetails, show } from "../common/errors.ts";
import { checkLimit, limits } from "../common/limits.ts";
import type { MatrixInput } from "../common/types.ts";
import { plainNumber } from "../features/numbers.ts";
import { readMatrix } from "../input/matrix.ts";
import { checkOptions } from "../input/options.ts";
import { checkFileValues, formatEntries, rowEntries } from "../libsvm/format.ts";
import { countOf, fileText } from "./file.ts";
import { LIBSVM_RULES, type LibsvmDataOptions } from "./options.ts";

export interface LibsvmData {
  /** Compressed sparse rows, with columns from 0. */
  X: { indptr: Int32Array; indices: Int32Array; data: Float64Array; columns: number };
  y: number[];
}

const [NEWLINE, SPACE, HASH, COLON, NO_BREAK_SPACE] = [10, 32, 35, 58, 160];
const FROM_ZERO = "If the file counts columns from 0, set zeroBased.";

/** Walks the words of a file without making a string of each. */
class Words {
  line = 1;
  start = 0;
  end = 0;
  /** Where the word's last colon is, or −1. */
  colon = -1;

  constructor(readonly text: string) {}

  /** Moves to the next word of this line, if it has one before any comment. */
  next(): boolean {
    const { text } = this;
    let at = this.end;
    this.start = at;
    this.colon = -1;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === COLON) this.colon = at;
      else if (code === NEWLINE || code === HASH) break;
      else if (code <= SPACE || code === NO_BREAK_SPACE) {
        if (at > this.start) break;
        this.start++;
      }
    }
    this.end = at;
    return at > this.start;
  }

  nextLine(): boolean {
    this.end = this.text.indexOf("\n", this.end) + 1;
    this.line++;
    return this.end > 0;
  }

  fail(fault: string, details?: SvmErrorDetails): never {
    const { line, text, start, end } = this;
    throw invalidData(`Line ${line}: ${show(text.slice(start, end))} ${fault}`, { line, ...details });
  }
}

/** Reads LIBSVM's data format, a line of `label index:value index:value …` for each row. */
export function readLibsvm(file: string, options: LibsvmDataOptions = {}): LibsvmData {
  checkOptions(options, LIBSVM_RULES, "readLibsvm");
  const text = fileText(file);
  const first = options.zeroBased ? 0 : 1;
  checkLimit(options.columns ?? 0, limits.columns, "columns", "Renumber them.");
  const colons = countOf(text, ":");
  checkLimit(colons, limits.values, "values", "Take a sample of the rows.");
  const [indices, data] = [new Int32Array(colons), new Float64Array(colons)];
  const indptr = [0];
  const y: number[] = [];
  let [count, width] = [0, 1];

  const words = new Words(text);
  do {
    if (!words.next() || text.startsWith("```", words.start)) continue;
    const label = plainNumber(text, words.start, words.end, ".");
    if (Number.isNaN(label)) words.fail("is not a label. Each line starts with one number, such as -1.");
    checkLimit(y.push(label), limits.rows, "rows", "Take a sample of them.");
    let highest = -1;
    let seen: Set<number> | undefined;
    while (words.next()) {
      const column = plainNumber(text, words.start, words.colon, ".") - first;
      const value = plainNumber(text, words.colon + 1, words.end, ".");
      if (!Number.isInteger(column) && text.startsWith("qid:", words.start)) continue;
      if (!Number.isInteger(column) || column < -first || Number.isNaN(value))
        words.fail("is not index:value, such as 3:0.5.");
      if (column < 0) words.fail("has index 0.", { option: "zeroBased", remedy: FROM_ZERO });
      if (column >= (options.columns ?? Infinity))
        words.fail(`is past the ${options.columns} columns given.`, { option: "columns" });
      if (column <= highest) seen ??= new Set(indices.subarray(indptr.at(-1), count));
      if (seen?.has(column)) words.fail("repeats an index of its line.");
      seen?.add(column);
      highest = Math.max(highest, column);
      indices[count] = column;
      data[count++] = value;
    }
    width = Math.max(width, highest + 1);
    checkLimit(width, limits.columns, "columns", "Renumber them.");
    indptr.push(count);
  } while (words.nextLine());

  if (y.length === 0) throw invalidData("The file has no rows of data.", { line: 1 });
  const entries = { indices: indices.subarray(0, count), data: data.subarray(0, count) };
  return { X: { indptr: Int32Array.from(indptr), ...entries, columns: options.columns ?? width }, y };
}

/** Whether a file's first lines are in LIBSVM's data format, rather than a table's. */
export function looksLikeLibsvm(file: string): boolean {
  const lines = fileText(typeof file === "string" ? file.slice(0, 100_000) : file).split("\n");
  const trimmed = lines.map((line) => line.trim());
  const rows = trimmed.filter((line) => !/^(#|```|$)/.test(line)).slice(0, 20);
  const paired = rows.filter((row) => /^\S+\s+(qid|\d+):[^\s:]+(\s+\d+:|\s*#|$)/.test(row));
  const bare = rows.filter((row) => /^[-+\d.e]+\s*(#|$)/.test(row));
  return paired.length > 0 && paired.length + bare.length >= 0.9 * rows.length && /^[-+\d.]/.test(rows[0]);
}

/** Writes rows in LIBSVM's data format, with columns from 1 and without the zeros. */
export function writeLibsvm(X: MatrixInput, y: ArrayLike<number>): string {
  const matrix = readMatrix(X);
  const { rows } = matrix;
  if (y?.length !== rows) throw invalidData(`X has ${rows} rows, so y must be an array of as many numbers.`);
  checkFileValues(rows + matrix.values.filter((value) => value !== 0).length);
  return Array.from(y, (label, row) => {
    if (Number.isFinite(label)) return `${label}${formatEntries(rowEntries(matrix, row))}\n`;
    const message = `y[${row}] is ${show(label)}, and LIBSVM's labels are numbers. Number the classes first.`;
    throw invalidData(message, { row });
  }).join("");
}
