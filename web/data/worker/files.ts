import { sum } from "d3-array";
import { type UnzipFileInfo, unzipSync } from "fflate";
import { DATA_LIMITS, looksLikeLibsvm } from "widemargin/data";
import type { Contents, Layout, NamedBlob } from "../common/types.ts";
import { refusal } from "./problem.ts";

/** Only workers have it, and the DOM's types leave it out. */
declare const FileReaderSync: new () => { readAsText(blob: Blob, encoding?: string): string };

const megabytes = (bytes: number) => `${Math.ceil(bytes / 1e6)} MB`;

function checkSize(bytes: number): void {
  if (bytes <= DATA_LIMITS.characters) return;
  const sizes = `${megabytes(bytes)}, and the limit is ${megabytes(DATA_LIMITS.characters)}`;
  throw refusal(`The file holds ${sizes}. Try a sample of its rows.`);
}

/** A copy of the bytes, so that the file on disk may change. */
export async function snapshot({ name, blob }: NamedBlob): Promise<NamedBlob> {
  checkSize(blob.size);
  return { name, blob: new Blob([await blob.arrayBuffer()]) };
}

/** The first bytes of a file, a character for each. */
export const openingOf = async (blob: Blob) =>
  String.fromCharCode(...new Uint8Array(await blob.slice(0, 200).arrayBuffer()));

/** The files of a zip archive that are `wanted`. Its size is checked before any is unpacked. */
export async function unzip(blob: Blob, wanted: (name: string) => boolean): Promise<NamedBlob[]> {
  const archive = new Uint8Array(await blob.arrayBuffer());
  const unpack = (filter: (file: UnzipFileInfo) => unknown) => {
    try {
      return Object.entries(unzipSync(archive, { filter: (file) => filter(file) === true }));
    } catch {
      throw refusal("This archive or workbook is damaged, and cannot be unpacked.");
    }
  };
  const sizes: number[] = [];
  unpack(({ originalSize }) => sizes.push(originalSize));
  checkSize(sum(sizes));
  return unpack(({ name }) => wanted(name)).map(([name, bytes]) => ({
    name,
    blob: new Blob([bytes as BlobPart]),
  }));
}

async function workbook(blob: Blob, layout: Layout): Promise<Contents> {
  const [index] = await unzip(blob, (name) => name === "xl/workbook.xml");
  if (!index)
    throw refusal(
      "This is an archive, or a workbook that is not .xlsx. Unpack it, or save it as .xlsx or CSV.",
    );
  const [{ readWorkbook }, bytes] = await Promise.all([import("./workbook.ts"), blob.arrayBuffer()]);
  try {
    return readWorkbook(bytes, layout);
  } catch (error) {
    if ("option" in (error as Error)) throw error;
    throw refusal("This workbook is damaged. Open it in a spreadsheet, and save it again.");
  }
}

export async function textOf(blob: Blob, { encoding }: Layout): Promise<Pick<Contents, "text" | "encoding">> {
  const marked = { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" }[(await openingOf(blob)).slice(0, 2)];
  // Unlike `blob.text()`, this follows a byte-order mark.
  return { text: new FileReaderSync().readAsText(blob, encoding), encoding: marked ?? encoding };
}

export async function contentsOf(blob: Blob, layout: Layout): Promise<Contents> {
  if ((await openingOf(blob)).startsWith("PK\x03\x04")) return workbook(blob, layout);
  const decoded = await textOf(blob, layout);
  return { ...decoded, format: looksLikeLibsvm(decoded.text) ? "libsvm" : "csv" };
}

/** The reader refuses lost letters in the columns that it uses. The page may use any, and gives them all back. */
export function checkDecoded(contents: Contents): void {
  if (contents.format !== "csv" || contents.encoding) return;
  const at = contents.text.indexOf("\uFFFD");
  if (at < 0) return;
  const word = contents.text
    .slice(Math.max(0, at - 20), at + 20)
    .split(/[\s,;"]/)
    .find((part) => part.includes("\uFFFD"));
  throw refusal(
    `“${word}” has lost a letter, so this is not UTF-8 text. Choose its encoding: Excel on Windows often writes Windows-1252.`,
    "encoding",
  );
}

/** A refusal of one sheet names the others, since the table may be on one of those. */
export function withSheets<Value>({ sheet, sheets }: Contents, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw Object.assign(error as Error, { sheet, sheets });
  }
}
