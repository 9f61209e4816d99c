import { vi } from "vitest";
import { suggestChoices } from "../../web/data/common/choices.ts";
import { defaultSettings } from "../../web/data/common/recipe.ts";
import { samples } from "../../web/data/samples/index.ts";
import { open } from "../../web/data/worker/open.ts";
import { predict } from "../../web/data/worker/predict.ts";
import { tune } from "../../web/data/worker/tune.ts";

// Node has no FileReaderSync. This one knows the blobs that `fileOf` made, and the page's copies of them.
const bytesOf = new WeakMap();
vi.stubGlobal(
  "Blob",
  class extends Blob {
    constructor(parts = [], options?) {
      super(parts, options);
      bytesOf.set(this, () => Buffer.concat(parts.map((part) => Buffer.from(part))));
    }
  },
);
vi.stubGlobal(
  "FileReaderSync",
  class {
    // Only as a stream does every Node decode Windows-1252 as a browser does.
    readAsText = (blob, encoding) => new TextDecoder(encoding).decode(bytesOf.get(blob)(), { stream: true });
  },
);

let selections = 0;

export const fileOf = (name, contents) => ({ name, blob: new Blob([contents]) });

export const sampleText = (name) => samples.find((sample) => sample.name === name).text();

/** The header and first rows of a sample. */
export const headOf = async (name, rows) =>
  `${(await sampleText(name))
    .split("\n")
    .slice(0, rows + 1)
    .join("\n")}\n`;

export async function select(file, choices = {}, layout = {}) {
  const { table } = await open({ files: [file], layout });
  return { id: ++selections, table, choices: suggestChoices(table, choices), edits: choices };
}

export const tuned = (selection, settings = {}, onUpdate = () => {}) =>
  tune({ selection, settings: { ...defaultSettings, ...settings } }, onUpdate);

export const predicted = (card, file, repairs = {}, layout = {}) =>
  predict({ card, file, layout, repairs }, () => {});

export const heldOutScore = ({ report }) => report.model.accuracy ?? report.model.r2;
