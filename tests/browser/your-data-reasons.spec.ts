import { expect, test } from "@playwright/test";
import { LinearSVC } from "../../dist/index.js";
import { seeded } from "../../web/src/samples/random.ts";
import { expectAccessible } from "./helpers.ts";
import { button, choose, csv, drop, header, rows, training, tune } from "./your-data.ts";

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

async function type(page, text) {
  await button(page, "Type texts to predict").click();
  await page.getByLabel("One text on each line").fill(text);
  await button(page, "Predict these texts").click();
}

test.beforeEach(({ page }) => page.goto("data/"));
test.afterEach(async ({ page }) => expect(await page.pageErrors()).toEqual([]));

test("any predicted row shows its reasons", async ({ page }) => {
  await choose(page, training);
  await tune(page);
  await drop(
    page,
    "#predict",
    csv("tomorrow.csv", [
      header,
      ...rows.slice(300, 340),
      "L-1,25,180,70,4,white,",
      "L-2,25,180,90,2,white,",
    ]),
  );
  const [reasons, field] = [page.locator(".reasons"), page.getByLabel("Show the reasons for row")];
  await expect(reasons.locator("h3")).toHaveText(/^Reasons for row 1: (flat|risen)$/);
  await field.fill("42");
  await expect(reasons.locator("h3")).toHaveText("Reasons for row 42: flat");
  await expect(reasons.locator("tbody tr").first()).toHaveText(/water \(%\): 90\s+−\d/);
  await expect(page.locator("#announcer")).toHaveText("Reasons for row 42: flat.");
  await expect(field).toBeFocused();
  await field.fill("43");
  await expectAccessible(page);
  await expect(reasons.locator("h3")).toHaveText("Reasons for row 42: flat");

  await drop(page, "#predict", csv("later.csv", [header, ...rows.slice(0, 3)]));
  await expect(reasons.locator("h3")).toContainText("row 1:");
  await expect(field).toHaveValue("1");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 320, height: 640 });
  await expectAccessible(page);
  expect(await overflow(page)).toBe(0);
});

test("a model of text predicts typed lines, and says when it knows no word", async ({ page }) => {
  await page.getByRole("button", { name: /^Tickets/ }).click();
  await page.getByLabel("Count in text").selectOption("words and pairs of words");
  await tune(page);
  await expect(page.locator("#code pre").first()).toContainText("text: { words: [1, 2] }");
  await type(page, "Hello, my parcel is late\nI was charged twice\nЖЖЖ");
  await expect(page.locator(".predictions td.target")).toContainText(["delivery", "billing"]);
  await expect(page.locator(".predictions")).toContainText("knows no word in line 3");
  await expect(page.locator(".reasons tbody th").first()).toHaveText(/parcel|late/);
  await expectAccessible(page);
  await page.getByLabel("Show the reasons for row").fill("3");
  await expect(page.locator(".reasons")).toContainText("no weight for any word in this text");
});

test("a loaded tagger gives tags", async ({ page }) => {
  const texts = ["late parcel", "wrong bill", "late parcel wrong bill", "hello there", "thanks"];
  const model = await LinearSVC.fit(texts, [["post"], ["money"], ["money", "post"], [], []], { C: 100 });
  await page.getByLabel("Load a saved model").setInputFiles({
    name: "tagger.safetensors",
    mimeType: "application/octet-stream",
    buffer: Buffer.from(model.toBytes()),
  });
  await type(page, "{late parcel} wrong bill\nhello there");
  await expect(page.locator(".predictions td.target")).toHaveText(["money, post", "no tag"]);
  await expect(page.locator(".sides")).toHaveText(/← not (\w+) \1 →/);
  await expectAccessible(page);
});

test("a search that weighs a rare class by itself says so, and so does the code", async ({ page }) => {
  const random = seeded(1);
  const line = (_, row) =>
    [random.normal() + (row % 12 ? 0 : 1), random.normal(), row % 12 ? "kept" : "lost"].join();
  await choose(page, csv("rare.csv", ["a,b,result", ...Array.from({ length: 480 }, line)]));
  await tune(page);
  await expect(page.locator(".search h3")).toContainText("balanced accuracy");
  await expect(page.locator(".search")).toContainText(
    /second search weighs the classes equally.\s+Ignoring the features scores 50.0%/,
  );
  const [best, ...others] = await Promise.all(
    [".best", "td:not(.empty)"].map(async (cells) =>
      (await page.locator(`.heat-map tbody ${cells}`).allTextContents()).map(Number.parseFloat),
    ),
  );
  expect(best).toEqual([Math.max(...others.flat())]);
  await expect(page.locator("#results")).toContainText("judge by the mean recall");
  await expect(page.locator("#code pre")).toContainText([
    'classWeight: "balanced"',
    'class_weight="balanced"',
  ]);
});
