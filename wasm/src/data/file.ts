import { invalidData, type Question, type SvmErrorDetails, show } from "../common/errors.ts";
import { checkLimit, limits } from "../common/limits.ts";

/** The largest files and tables that are read. Past one of these, the answer is a quick `too-large`. */
export const DATA_LIMITS = /* @__PURE__ */ Object.freeze({
  characters: limits.characters,
  rows: 5_000_000,
  columns: 100_000,
  /** Cells of a table, and of the `X` that it becomes. */
  cells: limits.values,
  /** Different values in a column of categories. One with more is left out. */
  categories: 1_000,
  /** Terms that are kept of a column of free text. Past this, the rarest are left out. */
  terms: 50_000,
});

const FILE_NAME = /^[^,;\t\r\n]{1,500}\.(csv|tsv|txt|dat|data|libsvm|svm|xlsx)$/i;
const SAVE = "Open it in a spreadsheet, and save it as CSV UTF-8.";
const COPY = "Copy the table's cells as text.";
const RAW = "Download the raw file, or copy the table's cells.";

/** How other files start once they are read as UTF-8, what they are, and what to do with them. */
const OTHER_FILES: readonly (readonly [start: RegExp, kind: string, advice: string])[] = [
  [/^(\uFFFDPNG|\uFFFD{3}|GIF8[79]a|RIFF[^,;]{1,4}WEBP|II\*\0|MM\0\*|\0{3}.ftyp[ham])/s, "a picture", COPY],
  [/^%PDF-/, "a PDF document", COPY],
  [/^PK[^ -~]{2}/, "a workbook or a zip archive", "Save the table in it as CSV UTF-8."],
  [/^\uFFFD{2}[^ -~]\u0871/, "an Office file in the old .xls or .doc format", SAVE],
  [/^[^ -~]\uFFFD[\b]/, "a gzip archive", "Unpack it first."],
  [/^(PAR1|ARROW1|SQLite format 3)[^ -~]/, "a database's own file", "Export the table as CSV."],
  [/^\s*<.*?(<Workbook|microsoft-com:office:spreadsheet|<office:document)/s, "an XML workbook", SAVE],
  [/^\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|(html|head|body|meta|table|div)[\s>])/i, "a web page", RAW],
  [/^\s*<(\?xml|svg)\b/, "an XML document", SAVE],
  [/^\s*(%.*\n\s*)*@relation\s/i, "Weka's ARFF format", "Keep the rows below @data, under column names."],
  [/^\{\\rtf/, "a rich-text document", COPY],
  [/^\s*(\[\s*)?\{\s*"[^"]*"\s*:/, "JSON", "Save the records as CSV."],
];
const JUDGED_CHARACTERS = 20_000;

/** Checks that a file came as text within the limit, and gives it with "\n" between lines and no BOM. */
export function fileText(text: unknown): string {
  const remedy = 'Use await file.text(), or readFile(path, "utf8").';
  if (typeof text !== "string")
    throw invalidData(`The file must be given as a string, not ${show(text)}.`, { remedy });
  if (FILE_NAME.test(text))
    throw invalidData(`Give the file's text, not its name ${show(text)}.`, { remedy });
  checkLimit(text.length, DATA_LIMITS.characters, "characters in the file", "Take a sample of its rows.");
  const body = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const [, kind, advice] = OTHER_FILES.find(([start]) => start.test(body.slice(0, JUDGED_CHARACTERS))) ?? [];
  if (kind) throw invalidData(`This is ${kind}, not a table in plain text. ${advice}`, { line: 1 });
  // NULs that pad a cell are harmless.
  const nul = body.includes("\0") ? body.search(/\0\w/) : -1;
  if (nul < 0) return body;
  const line = countOf(body.slice(0, nul), "\n") + 1;
  const reason = `Line ${line} holds a NUL character, so this is not plain text, or its encoding is UTF-16.`;
  throw invalidData(`${reason} Save the file as CSV UTF-8.`, { line, option: "encoding" });
}

/** U+FFFD stands for any letter that could not be decoded, so two different words would be read as one. */
export const isGarbled = (cell: string): boolean => cell.includes("\uFFFD");

export const GARBLED = "has lost a letter to a wrong encoding. Excel on Windows often writes Windows-1252.";
export const SET_DELIMITER = "If cells are separated by something else, set delimiter.";
export const UTF8_COPY = "Save a copy as CSV UTF-8, and read that.";

export function question(reason: string, details: SvmErrorDetails, remedy?: string): Question {
  return { message: remedy ? `${reason} ${remedy}` : reason, reason, ...details, ...(remedy && { remedy }) };
}

/** Asks all of some questions at once, if there are any. */
export function refuseOver(questions: readonly Question[]): void {
  if (questions.length === 0) return;
  const [{ message: _, reason, ...details }] = questions;
  throw invalidData(reason, { ...details, questions });
}

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function countOf(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}
