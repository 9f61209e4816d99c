import { expect, test } from "@playwright/test";
import { zipSync } from "fflate";
import Papa from "papaparse";
import manifest from "../../package.json" with { type: "json" };
import { seeded } from "../../web/src/samples/random.ts";
import { expectAccessible } from "./helpers.ts";
import { button, choose, csv, download, drop, header, rows, training, tune } from "./your-data.ts";

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

test.beforeEach(({ page }) => page.goto("data/"));
test.afterEach(async ({ page }) => expect(await page.pageErrors()).toEqual([]));

test("from a dropped file to downloaded predictions, with no request to anyone", async ({
  page,
  context,
  baseURL,
}) => {
  test.slow();
  const requests = [];
  context.on("request", (request) => requests.push(request));
  await page.reload();
  await expectAccessible(page);

  await drop(page, "main", training);
  await expect(page.locator("#open .file")).toContainText("300 rows, 7 columns");
  await expect(page.getByRole("checkbox", { name: "loaf" })).not.toBeChecked();
  await expect(page.getByRole("checkbox", { name: "flour" })).toBeChecked();
  await expect(page.locator("#columns option:checked")).toContainText(["result", "classification"]);
  await expect(page.getByLabel("Scaling").locator(":checked")).toHaveText("To −1 … 1");

  await tune(page);
  await expect(page.locator(".heat-map tbody td.empty")).toHaveCount(0);
  await expect(page.locator(".heat-map .best")).toHaveCount(1);
  const counts = (await page.locator(".confusion tbody td").allTextContents()).map(Number);
  expect(counts.reduce((a, b) => a + b)).toBe(60);
  const [accuracy, baseline] = (await page.locator(".scores dd").allTextContents()).map((text) =>
    Number(text.match(/[\d.]+/)),
  );
  expect(accuracy).toBeCloseTo((100 * (counts[0] + counts[3])) / 60, 0);
  expect(accuracy).toBeGreaterThan(baseline + 15);
  await expect(page.locator(".facts tbody th")).toHaveText(["flat", "risen"]);
  await expect(page.getByRole("img", { name: /^ROC curve/ })).toBeVisible();
  await expect(page.getByText("This is one slice through 7 dimensions.")).toBeVisible();
  await page.getByLabel("Across").selectOption("salt (%)");
  await expect(page.locator(".slice:not(.pending) .chart")).toHaveAccessibleName(/over salt \(%\) and/);
  await expect(page.locator("#code pre")).toContainText(["SVC.fit(", "make_pipeline("]);
  await expect(page.locator(".bars tbody th").first()).toHaveText(/temperature|proof/);
  await page.locator(".support summary").click();
  await expectAccessible(page);

  const saved = [await download(page, "Save as JSON"), await download(page, "Save for LIBSVM")];
  expect(JSON.parse(saved[0].buffer)).toMatchObject({
    format: "widemargin",
    schema: { target: { name: "result" } },
  });
  const unseen = rows.slice(300).map((row, index) => (index ? row : row.replace(/^[^,]*/, "=1+1")));
  const outputs = [];
  for (const model of saved) {
    await page.reload();
    await page.getByLabel("Load a saved model").setInputFiles(model);
    await expect(page.locator("#predict .file")).toContainText("SVC for “result”");
    await drop(page, "#predict", csv("tomorrow.csv", [header, ...unseen]));
    outputs.push((await download(page, "Download predictions")).buffer.toString());
  }
  expect(outputs[1]).toBe(outputs[0]);
  const { data } = Papa.parse(outputs[0], { header: true, skipEmptyLines: true });
  expect(data.slice(0, 2).map(({ loaf }) => loaf)).toEqual(["'=1+1", "L-1302"]);
  const right = data.filter((row) => row.result === row["predicted result"]).length;
  expect(right).toBeGreaterThan(0.85 * 300);
  await expect(page.locator(".predictions")).toContainText(`300 rows predicted, ${right} of them right`);
  await expectAccessible(page);

  expect(requests.some((request) => request.url().includes("worker/main"))).toBe(true);
  const outward = requests.filter(
    (request) => !request.url().replace("blob:", "").startsWith(baseURL) || request.method() !== "GET",
  );
  expect(outward.map((request) => request.url())).toEqual([]);
});

test("Cancel ends a long search, and the earlier model stays", async ({ page }) => {
  test.slow();
  await choose(page, training);
  await tune(page);
  const scores = await page.locator(".scores").textContent();

  // Noise in many columns is the slowest thing to fit.
  const random = seeded(1);
  const line = (cell) => Array.from({ length: 200 }, (_, column) => cell(column)).join();
  const noise = Array.from({ length: 4000 }, () =>
    line((column) => Math.floor(random.uniform(0, column < 199 ? 100 : 12))),
  );
  await choose(page, csv("noise.csv", [line((column) => `x${column}`), ...noise]));
  await expect(page.locator("#columns .summary")).toContainText("4,000 rows");
  const idle = new Set(page.workers());
  await button(page, "Tune a model").click();
  await expect(page.locator(".heat-map tbody td:not(.empty)").first()).toBeVisible({ timeout: 45_000 });
  await expect(page.locator(".heat-map .empty").first()).toBeVisible();
  await button(page, "Cancel").press("Enter");

  await expect(page.locator("#announcer")).toHaveText("Tuning was cancelled.");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await expect(page.locator("#tune-title")).toBeFocused();
  await expect.poll(() => page.workers().length).toBeLessThan(idle.size);
  await expect(page.locator(".scores")).toHaveText(scores);

  await button(page, "Back to bakes.csv").click();
  await tune(page);
  await expect(page.locator(".scores")).toHaveText(scores);
});

test("a bad file leaves the data, the model and its predictions in place", async ({ page }) => {
  test.slow();
  await choose(page, training);
  await tune(page);
  await page.getByLabel("Choose a file to predict").setInputFiles(training);
  await expect(page.locator(".predictions")).toBeVisible();
  const state = () => page.locator(".file, .cells, #columns, #results, #code").allTextContents();
  const before = await state();

  for (const [label, file, cause] of [
    ["Choose a file", csv("empty.csv", []), "empty"],
    [
      "Choose a file",
      {
        ...training,
        name: "book.xlsx",
        buffer: Buffer.from(zipSync({ "xl/workbook.xml": training.buffer })),
      },
      "workbook",
    ],
    ["Choose a file", csv("page.csv", ["<!DOCTYPE html>", ...rows]), "a web page"],
    ["Choose a file", csv("letter.txt", ["Dear all", "See you soon"]), "Line 2"],
    [
      "Load a saved model",
      csv("model.json", ['{"format": "widemargin", "version": 1}']),
      "model.json is damaged",
    ],
    ["Choose a file to predict", csv("other.csv", [header.replace("salt", "yeast"), ...rows]), "salt"],
  ]) {
    await page.getByLabel(label, { exact: true }).setInputFiles(file);
    await expect(page.getByRole("alert").filter({ hasText: cause })).toBeVisible();
    expect(await state()).toEqual(before);
  }
  await expectAccessible(page);
});

test("a typo is named, and one click leaves its row out; markup stays text", async ({ page }) => {
  const spoilt = rows.slice(0, 100).with(4, rows[4].replace(/,[^,]*/, ",2O.5"));
  await choose(page, csv("typo.csv", [header.replace("flour", "<img src=x>"), ...spoilt]));
  await expect(page.getByRole("alert")).toContainText('Line 6, column "temperature (°C)": "2O.5"');
  await expect(button(page, "Tune a model")).toBeDisabled();
  await button(page, "Leave out such rows").click();
  await expect(page.locator("#columns")).toContainText("1 row left out: line 6.");
  await page.getByRole("checkbox", { name: "<img src=x>" }).uncheck();
  await expect(page.locator("#columns .summary")).toContainText("99 rows");
  await expect(page.locator("main img")).toHaveCount(0);
});

test("all questions are asked at once, and a stand-in becomes a gap by one click", async ({ page }) => {
  const line = (i) =>
    `0${1 + (i % 9)}/02/2024;${i % 8 ? i % 13 : -999};${i === 5 ? "2o" : i % 7};${["No Info", "No info", "Current"][i % 3]};${i % 2}`;
  await choose(
    page,
    csv("untidy.csv", ["day;level;size;status;kind", ...Array.from({ length: 40 }, (_, i) => line(i))]),
  );
  await expect(page.getByRole("alert")).toContainText(/with the day first.*"2o" is not a number/);
  await expectAccessible(page);
  await button(page, "Treat such cells as gaps").click();
  await page.locator(".notice").getByLabel("Dates").selectOption("Day first: 25/03/24");
  await expect(page.locator("#columns")).toContainText('"level" repeats -999');
  await button(page, "Treat −999 as a gap").click();
  await expect(page.locator("#columns")).toContainText('"level" has 5 gaps');
  await button(page, "Keep spellings apart").click();
  await expect(page.locator("#columns .summary")).toContainText("each read as 6 numbers");
});

test("loading a model asks before it discards a refit that is not saved", async ({ page }) => {
  await choose(page, csv("bakes.csv", [header, ...rows.slice(0, 60)]));
  await tune(page);
  const model = await download(page, "Save as JSON");
  await button(page, "Refit on all rows").click();
  const inUse = page.locator("#predict .file strong");
  await expect(inUse).toContainText("all-rows");
  for (const [answer, name] of [
    ["dismiss", "bakes-model-all-rows.json"],
    ["accept", "bakes-model.json"],
  ]) {
    const asked = page.waitForEvent("dialog").then((dialog) => dialog[answer]());
    await page.getByLabel("Load a saved model").setInputFiles(model);
    await asked;
    await expect(inUse).toHaveText(name);
  }
});

test("tuning again asks before it discards a refit, and an old score says that it is old", async ({
  page,
}) => {
  await choose(page, csv("bakes.csv", [header, ...rows.slice(0, 60)]));
  await tune(page);
  await button(page, "Refit on all rows").click();
  const inUse = page.locator("#predict .file strong");
  await expect(inUse).toContainText("all-rows");
  await expect(page.locator("#tune .summary")).toContainText("Tuned in");
  await page.getByLabel("Held out").selectOption("30%");
  await expect(page.locator("#tune .summary")).toContainText("With earlier choices");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await button(page, "Tune a model").click();
  await asked;
  await expect(inUse).toContainText("all-rows");
});

test("a choice, a table and a model outlast a new reading, a second table and a wish to leave", async ({
  page,
}) => {
  const asksBeforeLeaving = () =>
    page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  test.slow();
  expect(await asksBeforeLeaving()).toBe(false);
  await choose(page, csv("bakes.csv", [header, ...rows.slice(0, 60)]));
  const salt = page.getByRole("checkbox", { name: "salt" });
  await salt.uncheck();
  expect(await asksBeforeLeaving()).toBe(true);
  await page.getByText("Does this look wrong?").click();
  await page.getByLabel("Decimal mark").selectOption("Comma: 1,5");
  await expect(page.locator("#columns")).toContainText("unreadable");
  await page.getByLabel("Decimal mark").selectOption("Point: 1.5");
  await expect(page.locator("#columns .summary")).toContainText("each read as 6 numbers");
  await expect(salt).not.toBeChecked();

  await tune(page);
  await button(page, "Wine").click();
  // Until the sample has opened, the button would tune the first table again.
  await expect(button(page, "Back to bakes.csv")).toBeVisible();
  await tune(page);
  await download(page, "Save as JSON");
  expect(await asksBeforeLeaving()).toBe(true);
  await button(page, "Back to bakes.csv").click();
  await expect(salt).not.toBeChecked();
  await button(page, "Refit on all rows").click();
  await expect(page.locator("#predict")).toContainText("fitted on all 60 rows");
  expect((await download(page, /^Save compact file/)).name).toBe("bakes-model-all-rows.safetensors");
  expect(await asksBeforeLeaving()).toBe(false);
});

test("free text is tuned by its words, and its listing installs the site's own package", async ({
  page,
  baseURL,
}) => {
  await page.getByRole("button", { name: /^Tickets/ }).click();
  await expect(page.getByLabel("Read message as").locator(":checked")).toHaveText("words");
  await tune(page);
  await expect(page.locator(".word-lists thead th:first-child")).toHaveText([
    "billing",
    "delivery",
    "technical",
  ]);
  await expect(page.locator("#code pre").first()).toContainText("LinearSVC.fit(");
  await expect(page.locator("#code")).toContainText(
    `npm install ${baseURL}v${manifest.version}/widemargin.tgz`,
  );
  await expectAccessible(page);
});

test("any column of a wide table can be found and predicted", async ({ page }) => {
  const line = (cell) => Array.from({ length: 500 }, (_, column) => cell(column)).join();
  const lines = Array.from({ length: 20 }, (_, row) =>
    line((column) => Math.sin(row * 500 + column).toFixed(3)),
  );
  await choose(page, csv("genes.csv", [line((column) => `gene ${column}`), ...lines]));
  await page.getByLabel("Find a column").fill("GENE 25");
  await expect(page.locator(".features li")).toHaveCount(11);
  await page.locator("#columns select").first().selectOption("gene 250");
  await expect(page.locator(".features li")).toHaveCount(10);
});

for (const [kind, spoil] of Object.entries({
  "an error of any type": () => {
    performance.now = () => {
      throw new TypeError("no clock");
    };
  },
  "a throw of no error at all": () => {
    performance.now = () => {
      throw "no clock";
    };
  },
  "a rejection that nothing awaits": () => {
    WebAssembly.compile = () => new Promise(() => Promise.reject(new TypeError("no clock")));
  },
})) {
  test(`${kind} ends the tuning, and is shown`, async ({ page }) => {
    await choose(page, training);
    await expect(page.locator("#tune")).toContainText("Holds out");
    for (const worker of page.workers()) await worker.evaluate(spoil);
    await button(page, "Tune a model").click();
    await expect(page.getByRole("alert")).toHaveText(/Tuning failed\..*no clock/);
    await expect(page.locator("#announcer")).toHaveText("Tuning failed.");
    await expect(button(page, "Tune a model")).toBeEnabled();
    await page.clearPageErrors();
  });
}

test.describe("on a dark phone", () => {
  test.use({ viewport: { width: 320, height: 640 }, colorScheme: "dark" });

  test("a sample is tuned as regression, and another as three classes", async ({ page }) => {
    test.slow();
    await page.getByRole("button", { name: /^Flats/ }).click();
    await tune(page);
    expect(Number(await page.locator(".scores dd").first().textContent())).toBeGreaterThan(0.9);
    await expect(page.getByRole("img", { name: /^Residuals/ }).locator(".dot")).toHaveCount(100);
    await expectAccessible(page);
    expect(await overflow(page)).toBe(0);

    await button(page, "Wine").click();
    await expect(page.locator("#results")).toContainText("These results are for flats.csv");
    await tune(page);
    await expect(page.locator(".confusion tbody td")).toHaveCount(9);
    await expect(page.getByRole("img", { name: /^ROC/ })).toHaveCount(0);
    await expectAccessible(page);
    expect(await overflow(page)).toBe(0);
  });
});
