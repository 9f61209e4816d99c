import { max, permute, range } from "d3-array";
import { type Model, r2Score } from "widemargin";
import { type CsvData, type CsvOptions, readCsv, readRecords, type Schema } from "widemargin/data";
import { toCsv } from "../../src/text/csv.ts";
import { formatCount } from "../../src/text/format.ts";
import { formatOf, textColumnOf } from "../common/choices.ts";
import { describeLines, isPasted, listOf, stem } from "../common/text.ts";
import type {
  Cells,
  Contents,
  Label,
  Layout,
  Lines,
  ModelCard,
  NamedBlob,
  Repairs,
  Sheets,
} from "../common/types.ts";
import { firstLines, libsvmDataset, type Rows } from "./dataset.ts";
import { checkDecoded, contentsOf, snapshot, textOf, withSheets } from "./files.ts";
import { sparseMatrix, visitRow } from "./matrix.ts";
import { readModel } from "./model-files.ts";
import type { Update } from "./tune.ts";

const PREVIEW = { rows: 5, texts: 20, columns: 20 };
const JUDGED_CHARACTERS = 20_000;
const COMMAS = { delimiter: ",", decimal: "." };

export interface PredictRequest {
  /** Equal ids mean equal requests. */
  readonly id?: number;
  readonly card: ModelCard;
  readonly file: NamedBlob;
  readonly layout: Layout;
  readonly repairs: Repairs;
}

export interface Predictions extends Sheets {
  readonly rows: number;
  readonly file: NamedBlob;
  /** The first rows that were predicted, each under the number by which its reasons are asked for. */
  readonly preview: Cells;
  /** How many of the preview's columns, after that number, are answers. */
  readonly answerColumns: number;
  /** On the rows whose true value the file holds too. */
  readonly score?: { readonly rows: number } & ({ readonly right: number } | { readonly r2: number });
  readonly dropped: Lines;
  readonly notes: readonly string[];
}

interface Input extends Rows, Sheets {
  /** Every row of the file, with its line. There are no names if it has no header. */
  readonly cells: NonNullable<CsvData["cells"]>;
  readonly dropped: readonly number[];
  readonly notes: readonly string[];
  readonly format: { readonly delimiter: string; readonly decimal: string };
}

const isNumeric = ({ categories, date, terms }: Schema["features"][number]) => !(categories || date || terms);

function libsvmInput(text: string, model: Model): Input {
  if (model.schema?.features.some((column) => !isNumeric(column))) {
    throw new Error(
      "This model was trained on a table with text or dates, so it needs a CSV file like that one.",
    );
  }
  const dataset = libsvmDataset(text);
  // The format leaves zeros out, so a file may be narrower or wider than the one that was trained on.
  const unused = dataset.X.columns > model.columns && !model.toJSON().anyWidth;
  const columns = unused ? model.columns : Math.max(dataset.X.columns, model.columns);
  return {
    ...dataset,
    X: sparseMatrix(dataset.y.length, columns, (row, add) =>
      visitRow(dataset.X, row, (column, value) => column < columns && add(column, value)),
    ),
    cells: { names: ["row", "label"], rows: dataset.y.map((label, row) => [String(row + 1), String(label)]) },
    notes: unused
      ? [`Features past number ${model.columns} did not occur in training, and were not used.`]
      : [],
    format: COMMAS,
  };
}

/** A file of whole numbers shows no decimal mark. It has that of the files like it. */
function decimalOf(
  { format: { decimal, delimiter }, cells, schema }: CsvData<unknown, Label>,
  given: string | undefined,
): string {
  const shown =
    given ||
    decimal === "," ||
    delimiter === "," ||
    cells?.rows.some((row) => row.some((cell) => /^[^.]*\d\.\d+\D*$/.test(cell)));
  if (shown) return decimal;
  return (schema.delimiter !== "," && schema.decimal) || (delimiter === ";" ? "," : ".");
}

/** For a model that has no schema: that of the file's own columns, at the version that fills no gaps. */
function schemaByPosition(contents: Contents, { columns }: Model, options: CsvOptions): Schema {
  const { version: _version, ...schema } = readCsv(contents.text, { ...options, target: null }).schema;
  const features = schema.features.map(({ name }) => ({ name }));
  if (features.length === columns && schema.features.every(isNumeric)) return { ...schema, features };
  throw new Error(
    `This model knows its features by position only. Give it a LIBSVM file, or a table of exactly ${formatCount(columns, "column")} of numbers.`,
  );
}

function tableInput(contents: Contents, model: Model, options: CsvOptions): Input {
  const schema = options.schema ?? model.schema ?? schemaByPosition(contents, model, options);
  const read = readCsv(contents.text, { ...options, schema, keepCells: "all" });
  checkDecoded(contents);
  const noteOn = (isTarget: boolean, start: string) => {
    const found = read.unseen.filter(({ column }) => (column === schema.target?.name) === isTarget);
    const named = found
      .slice(0, 5)
      .map(({ column, value, line }) => `“${value}” in ${column} (line ${line})`);
    return found.length > 0 ? [`Not seen in training, and so ${start}: ${listOf(named, found.length)}.`] : [];
  };
  const cells = read.cells as Input["cells"];
  const decimal = decimalOf(read, options.decimal);
  // One column shows no separator.
  const delimiter = cells.rows[0].length > 1 ? read.format.delimiter : decimal === "," ? ";" : ",";
  const notes = [
    ...read.notes.concat(contents.notes ?? []),
    ...noteOn(false, "read as none of the known categories"),
    ...noteOn(true, "not scored"),
  ];
  return { ...read, cells, notes, format: { delimiter, decimal } };
}

/** Typed lines, or those of a .txt file, are a text each. Under a heading, or with tabs, they are a table. */
async function linesInput(file: NamedBlob, layout: Layout, { schema }: Model): Promise<Input | undefined> {
  const name = textColumnOf(schema);
  if (name === undefined || !(isPasted(file) || /\.txt$/i.test(file.name))) return undefined;
  const decoded = await textOf(file.blob, layout);
  const all = decoded.text.split(/\r\n?|\n/);
  const lines = range(1, all.length + 1).filter((line) => all[line - 1].trim());
  const texts = lines.map((line) => all[line - 1]);
  if (texts.length === 0) throw new Error("There is no text. Type one on each line.");
  // In a sentence, a space follows a comma.
  const headings = texts[0].toLowerCase().split(/[,;](?! )|\t/);
  const isHeaded = headings.some((heading) => heading.replaceAll('"', "").trim() === name.toLowerCase());
  if (texts.length > 1 && (isHeaded || texts.every((text) => text.trim().includes("\t")))) return undefined;
  // Typed text has no encoding to choose.
  if (!isPasted(file)) checkDecoded({ ...decoded, format: "csv" });
  const records = texts.map((text) => ({ [name]: text }));
  const { X, notes } = readRecords(records, { schema });
  const cells = { names: [name], rows: texts.map((text) => [text]), places: [0] };
  return { X, y: [], lines, cells, dropped: [], notes, format: COMMAS };
}

/** Whether a file lacks the heading `name`, and most of its lines are one cell. In a sentence, a space follows a comma. */
function holdsBareTexts(text: string, name: string): boolean {
  const head = text.slice(0, JUDGED_CHARACTERS).toLowerCase();
  if (head.split(/[,;|"\t\r\n]/).some((cell) => cell.trim() === name.toLowerCase())) return false;
  const lines = head.replace(/"[^"]*("|$)/g, "text").match(/.+/g) ?? [];
  return 2 * lines.filter((line) => /[,;](?! )|[|\t]/.test(line)).length < lines.length;
}

/** A file of texts with no heading is one column, whose commas and spaces separate nothing. */
function textsInput(contents: Contents, layout: Layout, repairs: Repairs, model: Model): Input | undefined {
  const name = textColumnOf(model.schema);
  if (name === undefined || layout.header || layout.delimiter || !holdsBareTexts(contents.text, name))
    return undefined;
  const { target: _target, ...schema } = { ...(model.schema as Schema), columns: [name] };
  const input = tableInput(contents, model, { ...repairs, schema, delimiter: "\t", header: false });
  return {
    ...input,
    notes: [`There is no heading “${name}”, so each line was read as a text.`, ...input.notes],
  };
}

async function fileInput({ file, layout, repairs }: PredictRequest, model: Model): Promise<Input> {
  const contents = await contentsOf(file.blob, layout);
  const input = withSheets(contents, () =>
    contents.format === "libsvm"
      ? libsvmInput(contents.text, model)
      : (textsInput(contents, layout, repairs, model) ??
        tableInput(contents, model, { ...formatOf(layout, contents), ...repairs })),
  );
  return { ...input, sheet: contents.sheet, sheets: contents.sheets };
}

/** The cells of one row of X. */
export const cellsIn = ({ cells, lines }: Input, row: number) =>
  cells.rows[cells.lines?.indexOf(lines[row]) ?? row];

let cached: { id?: number; model: Model; input: Input } | undefined;

/** The last one is kept, for the reasons of its rows. */
export async function readRequest(request: PredictRequest) {
  const { id, card, layout } = request;
  if (id !== undefined && cached?.id === id) return cached;
  cached = undefined;
  const model = await readModel(card.files);
  const file = await snapshot(request.file);
  const input = (await linesInput(file, layout, model)) ?? (await fileInput({ ...request, file }, model));
  cached = { id, model, input };
  return cached;
}

/** A label as the training file wrote it, or several tags. No answer is nothing. */
function spell(answer: unknown, model: Model): string {
  if (Array.isArray(answer)) return answer.join(", ");
  const { categories = [], written = categories } = model.schema?.target ?? {};
  return written[categories.indexOf(String(answer))] ?? String(answer ?? "");
}

export function describeAnswer(answer: unknown, model: Model): string {
  if (typeof answer === "number" && !Number.isInteger(answer)) return String(Number(answer.toPrecision(6)));
  return spell(answer, model) || (answer === null ? "no answer" : Array.isArray(answer) ? "no tag" : "");
}

function answerNotes({ X, lines }: Input, model: Model, predicted: readonly unknown[]): string[] {
  const starts = textColumnOf(model.schema) && "indptr" in X ? X.indptr : undefined;
  const unknown = firstLines(lines.filter((_, row) => starts && starts[row] === starts[row + 1]));
  const unsure = firstLines(lines.filter((_, row) => predicted[row] === null));
  return [
    unknown.count > 0 &&
      `The model knows no word in ${describeLines(unknown)}, so it answers as for an empty text.`,
    unsure.count > 0 && `The model is too unsure to answer for ${describeLines(unsure)}.`,
  ].filter((note) => note !== false);
}

function scoreOf(model: Model, y: readonly Label[], answers: readonly unknown[]): Predictions["score"] {
  const classes = "classes" in model && new Set<unknown>(model.classes);
  const known = [...y.keys()].filter((row) => (classes ? classes.has(y[row]) : !Number.isNaN(y[row])));
  const [actual, predicted] = [permute(y, known), permute(answers, known)];
  // A cell holds one label, which says little of a list of tags.
  if (known.length === 0 || Array.isArray(answers[0])) return undefined;
  const rows = known.length;
  if (model.kind.endsWith("SVR")) return { rows, r2: r2Score(actual as number[], predicted as number[]) };
  return { rows, right: actual.filter((label, row) => label === predicted[row]).length };
}

/** Gives the file back with the answers in further columns, which are empty in a row that could not be read. */
export async function predict(
  request: PredictRequest,
  report: (update: Update) => void,
): Promise<Predictions> {
  const { model, input } = await readRequest(request);
  const { X, cells, format, lines, sheet, sheets } = input;
  const predicted: unknown[] = await model.predictAsync(X, { workers: 0, onProgress: report });
  const intervals =
    model.params.coverage && "predictInterval" in model ? model.predictInterval(X) : undefined;

  const name = model.schema?.target?.name ?? "label";
  const headings = [`predicted ${name}`, ...(intervals ? [`lowest ${name}`, `highest ${name}`] : [])];
  const byLine = new Map(lines.map((line, row) => [line, [predicted[row], ...(intervals?.[row] ?? [])]]));
  const answers = (line: number, write: typeof spell) =>
    headings.map((_, column) => {
      const answer = byLine.get(line)?.[column];
      return typeof answer === "number"
        ? write(answer, model).replace(".", format.decimal)
        : write(answer, model);
    });
  // A row that is too long must not push its cells under the prediction's heading.
  const width = max([cells.names, ...cells.rows], (row) => row.length) ?? 0;
  const padded = (row: readonly string[]) => range(width).map((column) => row[column] ?? "");
  const header = cells.names.length > 0 ? [[...padded(cells.names), ...headings]] : [];
  const body = cells.rows.map((row, index) => [
    ...padded(row),
    ...answers((cells.lines ?? lines)[index], spell),
  ]);
  const names = padded(cells.names).map((given, column) => given || `column ${column + 1}`);
  const shown = lines.slice(0, textColumnOf(model.schema) ? PREVIEW.texts : PREVIEW.rows);
  return {
    sheet,
    sheets,
    rows: lines.length,
    file: {
      name: `${stem(request.file.name)}-predictions.${format.delimiter === "\t" ? "tsv" : "csv"}`,
      blob: toCsv([...header, ...body], format.delimiter),
    },
    preview: {
      names: ["#", ...headings, ...names.slice(0, PREVIEW.columns)],
      rows: shown.map((line, row) => [
        String(row + 1),
        ...answers(line, describeAnswer),
        ...padded(cellsIn(input, row)).slice(0, PREVIEW.columns),
      ]),
    },
    answerColumns: headings.length,
    score: scoreOf(model, input.y, predicted),
    dropped: firstLines(input.dropped),
    notes: [...input.notes, ...answerNotes(input, model, predicted)],
  };
}
