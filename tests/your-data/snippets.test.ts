import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import fc from "fast-check";
import Papa from "papaparse";
import { afterAll, describe, expect, test } from "vitest";
import { lacks } from "../../scripts/optional.mjs";
import { ensurePrograms, packages } from "../../scripts/toolchain.mjs";
import { javaScriptSnippet, literal, pythonSnippet } from "../../web/data/steps/snippets.ts";
import { exportRows } from "../../web/data/worker/split.ts";
import { lacksPeers, peers } from "../interop/peers.ts";
import { fileOf, headOf, heldOutScore, sampleText, select, tuned } from "./helpers.ts";

import { workbookOf } from "./workbook.ts";

const root = resolve(import.meta.dirname, "../..");
const folder = mkdtempSync(join(tmpdir(), "widemargin-snippets-"));
mkdirSync(join(folder, "node_modules"));
symlinkSync(root, join(folder, "node_modules/widemargin"), "junction");
afterAll(() => rmSync(folder, { recursive: true }));

const NODES = Object.keys(packages)
  .filter((name) => name.startsWith("node"))
  .map((name) => [name, ensurePrograms(name)]);

const save = async ({ name, blob }) =>
  writeFileSync(join(folder, name), Buffer.from(await blob.arrayBuffer()));

function run(program, name, code) {
  writeFileSync(join(folder, name), code);
  return execFileSync(program, [name], {
    cwd: folder,
    encoding: "utf8",
    env: { ...process.env, FORCE_COLOR: "0" },
  }).split("\n");
}

async function awkwardFile() {
  // A line can tell the warm loaves apart. Where none can, every multiplier is at its bound and b is not unique.
  const rows = (await headOf("loaves.csv", 300))
    .split("\n")
    .filter((row) => row.split(",")[1] > 25)
    .map((row) => row.replaceAll(",", ";").replaceAll(".", ","));
  rows[3] = rows[3].replace(/;[^;]*/, ";");
  const header = '"a ""loaf"" \\ `); //";température;proof;water;salt;flour;result';
  // In Windows-1252, 0x80 is the euro sign.
  const priced = rows.map((row) => row.replace(/^((?:[^;]*;){3}[^;]+)/, "$1 \x80"));
  const text = [header, ...priced].join("\r\n").replaceAll("risen", "levé # '''");
  return fileOf("it's $mine.csv", Buffer.from(text, "latin1"));
}

function libsvmFile() {
  const row = (i) =>
    `${Math.sin(i) > Math.cos(3 * i) ** 2 ? 1 : -1} 1:${100 * Math.sin(i)} 2:5${i % 3 ? ` 4:${Math.cos(3 * i)}` : ""}`;
  return fileOf("waves.train", Array.from({ length: 150 }, (_, i) => row(i)).join("\n"));
}

const CASES = {
  "three classes": async () => [await select(fileOf("wine.csv", await sampleText("wine.csv")))],
  regression: async () => [
    await select(fileOf("flats.csv", await headOf("flats.csv", 120))),
    { scaling: "standard" },
  ],
  "an awkward file, weighed and linear": async () => [
    await select(await awkwardFile(), {}, { encoding: "windows-1252" }),
    { kernel: "linear", balanced: true, testShare: 0.3 },
  ],
  "free text, with rows entered twice": async () => {
    const text = await headOf("tickets.csv", 120);
    return [await select(fileOf("tickets.csv", text + text.split("\n").slice(1, 30).join("\n")))];
  },
  "parts of words": async () => [
    await select(fileOf("tickets.csv", await headOf("tickets.csv", 120)), {
      text: { words: [1, 1], chars: [2, 5] },
    }),
  ],
  "a rare class, which the search weighs by itself": async () => {
    const row = (_, i) =>
      [Math.sin(i * i) + (i % 12 ? 0 : 0.6), Math.cos(i), i % 12 ? "kept" : "lost"].join();
    return [await select(fileOf("rare.csv", ["a,b,result", ...Array.from({ length: 240 }, row)].join("\n")))];
  },
  "a workbook": async () => [
    await select(
      fileOf(
        "wine.xlsx",
        workbookOf({ Wine: Papa.parse((await sampleText("wine.csv")).trim(), { dynamicTyping: true }).data }),
      ),
    ),
  ],
  "a LIBSVM file with constant columns": async () => [await select(libsvmFile())],
};

describe.each(Object.entries(CASES))("%s", async (_, prepare) => {
  const [selection, settings] = await prepare();
  const result = await tuned(selection, settings);

  async function repeatOn(node) {
    await save(selection.table.copy ?? selection.table);
    const code = `${javaScriptSnippet(selection, result)}console.log(JSON.stringify(model));`;
    const [score, model] = run(node, "fit.mjs", code);
    expect(Number(score)).toBeCloseTo(heldOutScore(result), 12);
    expect(JSON.parse(model)).toEqual(JSON.parse(await result.card.files[0].blob.text()));
  }

  test("the JavaScript repeats the fit", () => repeatOn(process.execPath));

  for (const [name, folder] of NODES)
    test.skipIf(lacks(folder, `conda, which installs ${name},`))(`so it does on ${name}`, () =>
      repeatOn(join(folder, "node")),
    );

  // `npm run bench` installs scikit-learn on request.
  test.skipIf(lacksPeers())("scikit-learn reaches the same score", async () => {
    await save(await exportRows({ selection, sizes: result.division.asked, card: result.card }));
    const [score] = run(join(peers, "python"), "fit.py", pythonSnippet(selection, result));
    expect(Number(score)).toBeCloseTo(heldOutScore(result), 3);
  });
});

test("the awkward file has its euros", async () => {
  const { table } = await select(await awkwardFile(), {}, { encoding: "windows-1252" });
  expect([table.preview.rows[0][3].at(-1), table.columns[3].type]).toEqual(["€", "number"]);
});

test("any text is written as a literal of that text, on one line", () => {
  const property = fc.property(fc.string({ unit: "binary" }), (text) => {
    const written = literal(`${text}</script>\u2028\u202e\n`);
    expect(JSON.parse(written)).toBe(`${text}</script>\u2028\u202e\n`);
    expect(written).not.toMatch(/[<\n\r\u2028\u2029\u202e]/);
  });
  fc.assert(property, { seed: 1 });
});
