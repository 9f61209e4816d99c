import { max, permute, range, zip } from "d3-array";
import { type Model, r2Score } from "widemargin";
import { type CsvData, type CsvOptions, readCsv, type Schema } from "widemargin/data";
import { toCsv } from "../../src/text/csv.ts";
import { formatCount } from "../../src/text/format.ts";
import { formatOf } from "../common/choices.ts";
import { listOf, stem } from "../common/text.ts";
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
import { checkDecoded, contentsOf, snapshot, withSheets } from "./files.ts";
import { pickRows, sparseMatrix, visitRow } from "./matrix.ts";
import { readModel } from "./model-files.ts";
import type { Update } from "./tune.ts";

const BATCH_ROWS = 4096;
const PREVIEW = { rows: 5, columns: 20 };

export interface PredictRequest {
  readonly card: ModelCard;
  readonly file: NamedBlob;
  readonly layout: Layout;
  readonly repairs: Repairs;
}

export interface Predictions extends Sheets {
  readonly rows: number;
  readonly file: NamedBlob;
  readonly preview: Cells;
  /** On the rows whose true value the file holds too. */
  readonly score?: { readonly rows: number } & ({ readonly right: number } | { readonly r2: number });
  readonly dropped: Lines;
  readonly notes: readonly string[];
}

interface Input extends Rows {
  /** Every row of the file, with its line. There are no names if it has no header. */
  readonly cells: Cells & { readonly lines?: readonly number[] };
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
    format: { delimiter: ",", decimal: "." },
  };
}

/** A file of whole numbers shows no decimal mark. It has that of the files like it. */
function decimalOf(
  { format: { decimal, delimiter }, cells, schema }: CsvData,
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
  const schema = model.schema ?? schemaByPosition(contents, model, options);
  const read = readCsv(contents.text, { ...options, schema, keepCells: "all" });
  checkDecoded(contents);
  const noteOn = (isTarget: boolean, start: string) => {
    const found = read.unseen.filter(({ column }) => (column === schema.target?.name) === isTarget);
    const named = found
      .slice(0, 5)
      .map(({ column, value, line }) => `“${value}” in ${column} (line ${line})`);
    return found.length > 0 ? [`Not seen in training, and so ${start}: ${listOf(named, found.length)}.`] : [];
  };
  const cells = read.cells as Cells;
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

function scoreOf(model: Model, y: readonly Label[], answers: readonly unknown[]): Predictions["score"] {
  const classes = "classes" in model && new Set<unknown>(model.classes);
  const known = [...y.keys()].filter((row) => (classes ? classes.has(y[row]) : !Number.isNaN(y[row])));
  const [actual, predicted] = [permute(y, known), permute(answers, known)];
  if (known.length === 0) return undefined;
  const rows = known.length;
  if (model.kind.endsWith("SVR")) return { rows, r2: r2Score(actual as number[], predicted as number[]) };
  return { rows, right: actual.filter((label, row) => label === predicted[row]).length };
}

/** Gives the file back with one more column, which is empty in a row that could not be read. */
export async function predict(
  { card, file, layout, repairs }: PredictRequest,
  report: (update: Update) => void,
): Promise<Predictions> {
  const model = await readModel(card.files);
  const contents = await contentsOf((await snapshot(file)).blob, layout);
  const input = withSheets(contents, () =>
    contents.format === "libsvm"
      ? libsvmInput(contents.text, model)
      : tableInput(contents, model, { ...formatOf(layout, contents), ...repairs }),
  );
  const { X, cells, format, lines } = input;
  const rows = lines.length;

  const predicted: unknown[] = [];
  for (let start = 0; start < rows; start += BATCH_ROWS) {
    predicted.push(...model.predict(pickRows(X, range(start, Math.min(start + BATCH_ROWS, rows)))));
    report({ fraction: predicted.length / rows });
  }

  const { name = "label", categories = [], written = categories } = model.schema?.target ?? {};
  const spelling = new Map<unknown, string>(zip(categories, written) as [string, string][]);
  const write = (value: unknown) =>
    typeof value === "number"
      ? String(value).replace(".", format.decimal)
      : (spelling.get(value) ?? String(value ?? ""));
  const shorten = (value: unknown) =>
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(6)) : value;
  const byLine = new Map(lines.map((line, row) => [line, predicted[row]]));
  const answers = (cells.lines ?? lines).map((line) => byLine.get(line));
  // A row that is too long must not push its cells under the prediction's heading.
  const width = max([cells.names, ...cells.rows], (row) => row.length) ?? 0;
  const padded = (row: readonly string[]) => range(width).map((column) => row[column] ?? "");
  const heading = `predicted ${name}`;
  const header = cells.names.length > 0 ? [[...padded(cells.names), heading]] : [];
  const body = cells.rows.map((row, index) => [...padded(row), write(answers[index])]);
  return {
    rows,
    sheet: contents.sheet,
    sheets: contents.sheets,
    file: {
      name: `${stem(file.name)}-predictions.${format.delimiter === "\t" ? "tsv" : "csv"}`,
      blob: toCsv([...header, ...body], format.delimiter),
    },
    preview: {
      names: [
        heading,
        ...padded(cells.names)
          .slice(0, PREVIEW.columns)
          .map((given, column) => given || `column ${column + 1}`),
      ],
      rows: cells.rows
        .slice(0, PREVIEW.rows)
        .map((row, index) => [write(shorten(answers[index])), ...padded(row).slice(0, PREVIEW.columns)]),
    },
    score: scoreOf(model, input.y, predicted),
    dropped: firstLines(input.dropped),
    notes: input.notes,
  };
}
