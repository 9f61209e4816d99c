// "Your data" among other programs: the clipboard, the file chooser, Firefox and a spreadsheet.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { officePath } from "../../scripts/browsers.mjs";
import { lacks } from "../../scripts/optional.mjs";
import { samples } from "../../web/data/samples/index.ts";
import { launch, test } from "../embedding/fixtures.ts";
import { workbookOf } from "../your-data/workbook.ts";
import { button, choose, csv, download, header, rows, tune } from "./your-data.ts";

const areas = Array.from({ length: 30 }, (_, i) => 40 + ((i * 7) % 30) * 3);
const rents = [["Fläche", "Miete"], ...areas.map((area) => [area, (12 * area).toLocaleString("de")])];

/** Selects a table in another tab and presses the keys, as one does in a spreadsheet. */
async function copy(page, cells) {
  const other = await page.context().newPage();
  await other.setContent(`<table>${cells.map((row) => `<tr><td>${row.join("<td>")}`).join("")}</table>`);
  await other.keyboard.press("ControlOrMeta+A");
  await other.keyboard.press("ControlOrMeta+C");
  await other.close();
}

function saved(name, contents) {
  const path = test.info().outputPath(name);
  writeFileSync(path, contents);
  return path;
}

test("German cells from the clipboard are asked about, and a second paste replaces the first", async ({
  page,
}) => {
  await page.goto("data/");
  await copy(page, rents.slice(0, 21));
  await button(page, "Paste cells").click();
  await page.keyboard.press("ControlOrMeta+V");
  await button(page, "Read these rows").click();
  await expect(page.getByRole("alert")).toContainText(
    "is 1.236 with a decimal point, and 1236 with a decimal comma.",
  );

  await copy(page, rents);
  await button(page, "Paste cells").click();
  await page.locator("#paste textarea").click();
  await page.keyboard.press("ControlOrMeta+V");
  await button(page, "Read these rows").click();
  await expect(page.locator("#open .file")).toContainText("30 rows, 2 columns");
  await expect(button(page, "Back to pasted.csv")).toBeVisible();
  await page.locator("#columns").getByLabel("Decimal mark").selectOption("Comma: 1,5");
  await expect(page.locator("#columns .summary")).toContainText("from 480 to 1,524");
  await tune(page);

  await copy(page, [rents[0], [100, "1.200"]]);
  await page.locator("#predict-title").focus();
  await page.keyboard.press("ControlOrMeta+V");
  await expect(page.locator(".predictions td.target").first()).toHaveText(/^1[12]\d\d,\d+$/);
});

test("the file chooser opens UTF-16, a workbook, and a model together with a second file", async ({
  page,
}) => {
  await page.goto("data/");
  const pick = async (...paths) => {
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      page.getByText("Choose a file", { exact: true }).click(),
    ]);
    await chooser.setFiles(paths);
  };
  const text = [header, ...rows.slice(0, 40)].join("\r\n");
  await pick(saved("western.csv", Buffer.from(text, "latin1")));
  await expect(page.getByRole("alert")).toContainText("Windows-1252");
  await page.getByLabel("Encoding").selectOption("Windows-1252 (Western)");
  await expect(page.getByRole("checkbox", { name: "temperature (°C)" })).toBeChecked();

  await pick(
    saved(
      "unicode.txt",
      Buffer.from(`\uFEFF${text.replaceAll(",", "\t").replace("flour", "小麦粉")}`, "utf16le"),
    ),
  );
  await expect(page.getByRole("checkbox", { name: "小麦粉" })).toBeChecked();

  const cells = [header, ...rows.slice(0, 50)].map((row) =>
    row.split(",").map((cell) => Number(cell) || cell),
  );
  await pick(saved("book.xlsx", workbookOf({ Notes: [["None"]], Bakes: cells })));
  await expect(page.getByLabel("Sheet").locator(":checked")).toHaveText("Bakes");
  await tune(page);
  const model = await download(page, /^Save compact file/);
  await page.reload();
  await pick(saved("second.csv", text), saved(model.name, model.buffer));
  await expect(page.locator(".predictions")).toContainText("40 rows predicted");
});

test("Firefox tunes free text from UTF-16, and predicts a workbook", async ({ site }) => {
  test.slow();
  const browser = await launch("Firefox");
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(90_000);
    await page.goto(`${site.url}data/`);
    const upload = async (selector, path) =>
      (await page.waitForSelector(`${selector} input[type=file]`)).uploadFile(path);
    const tickets = await samples.find(({ title }) => title === "Tickets").text();
    await upload("#open", saved("tickets.csv", Buffer.from(`\uFEFF${tickets}`, "utf16le")));
    await page.waitForSelector("#columns .summary:not(.pending)");
    await page.click("#tune button.primary");
    await page.waitForSelector(".word-lists");
    const messages = [
      ["message"],
      ["The courier never came with my parcel!"],
      ["I cannot reset my PASSWORD."],
    ];
    await upload("#predict .drop-zone", saved("new.xlsx", workbookOf({ New: messages })));
    await page.waitForSelector(".predictions");
    const answers = await page.$$eval(".predictions td.target", (cells) =>
      cells.map((cell) => cell.textContent),
    );
    expect(answers).toEqual(["delivery", "technical"]);
  } finally {
    await browser.close();
  }
});

test("LibreOffice reopens a download with its amounts, truths and predictions as such, and runs nothing", async ({
  page,
}) => {
  test.skip(lacks(officePath, "LibreOffice, which SOFFICE can name,"));
  test.slow();
  await page.goto("data/");
  await choose(
    page,
    csv("first.csv", ["Saldo;Miete", ...areas.map((area) => `${area - 60},50 €;${12 * area},25`)]),
  );
  await tune(page);
  const second = ["Name;Saldo;Aktiv", "Bär;-12,50 €;WAHR", "=1+1;;FALSCH", "Öl;40,00 €;WAHR"];
  await page.getByLabel("Choose a file to predict").setInputFiles(csv("second.csv", second));
  const { name, buffer } = await download(page, "Download predictions");

  // Semicolons, quotes, UTF-8, from line 1, in German, with amounts and truths recognised.
  const filter = "--infilter=CSV:59,34,76,1,,1031,false,true";
  const folder = test.info().outputPath();
  const profile = `-env:UserInstallation=${pathToFileURL(folder)}/profile`;
  execFileSync(officePath, [
    profile,
    "--headless",
    filter,
    "--convert-to",
    "fods",
    "--outdir",
    folder,
    saved(name, buffer),
  ]);
  const sheet = readFileSync(test.info().outputPath(name.replace(/csv$/, "fods")), "utf8");
  const cells = sheet
    .split("<table:table-row")
    .slice(2)
    .map((row) => row.split("<table:table-cell").slice(1));
  // Whether an amount is a "float" or a "currency" makes no difference here.
  const types = cells.map((row) =>
    row.map((cell) => /office:value-type="(\w+)"/.exec(cell)?.[1].replace("currency", "float")),
  );
  const values = cells.map((row) => row.map((cell) => Number(/office:value="(.*?)"/.exec(cell)?.[1])));
  const full = ["string", "float", "boolean", "float"];
  expect(types).toEqual([full, full.with(1, undefined), full]);
  expect(cells[0][0]).toContain("Bär");
  expect(values[0][1]).toBe(-12.5);
  expect(Math.abs(values[2][3] - 1194.25)).toBeLessThan(50);
  expect(sheet).not.toContain("table:formula");
});

test("a long paste is read at once, and never laid out in its box", async ({ page }) => {
  await page.goto("data/");
  await copy(page, [
    rents[0],
    ...Array.from({ length: 4000 }, (_, i) => [40 + (i % 90), 100_000 + (i % 700)]),
  ]);
  await button(page, "Paste cells").click();
  await page.keyboard.press("ControlOrMeta+V");
  await expect(page.locator("#open .file")).toContainText("4,000 rows, 2 columns");
  await expect(page.locator("#paste textarea")).toHaveValue("");
  await expect(page.locator("#paste")).toBeHidden();
});

test("a workbook's listing comes with a copy, and a sheet is chosen for prediction", async ({ page }) => {
  const cells = [header, ...rows.slice(0, 50)].map((row) =>
    row.split(",").map((cell) => Number(cell) || cell),
  );
  const book = {
    name: "book.xlsx",
    mimeType: "",
    buffer: workbookOf({ Old: cells, New: cells.slice(0, 4) }),
  };
  await page.goto("data/");
  await choose(page, book);
  await tune(page);
  await expect(page.locator("#code pre").first()).toContainText('readFileSync("book-utf8.csv", "utf8")');
  expect((await download(page, "Download book-utf8.csv")).buffer.toString()).toContain(`${header}\nL-1001,`);
  await page.getByLabel("Choose a file to predict").setInputFiles(book);
  await page.locator(".predictions").getByLabel("Sheet").selectOption("New");
  await expect(page.locator(".predictions")).toContainText("3 rows predicted");
});
