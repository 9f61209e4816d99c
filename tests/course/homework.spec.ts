import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import Papa from "papaparse";
import { expectAccessible } from "../browser/helpers.ts";
import { dialogOf, openDialog, previewOf, textOf } from "../embedding/dialog.ts";
import { fitted } from "../embedding/figure.ts";
import { built, test } from "../embedding/fixtures.ts";
import { expectVerdict, solutionIn, type, typeAll } from "./student.ts";

const FOUR = "points=1,1,-1,A;0,1,-1,B;3,3,1,C;4,2,1,D&c=Infinity";

test("an exercise goes from a tag to a line of the marking page's CSV", async ({
  page,
  site,
  course,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openDialog(page, `${site.url}#v=1&sample=exercise&c=2&seed=week+3`);
  await dialogOf(page).getByLabel("Homework").check();
  await dialogOf(page).getByLabel("Caption and formula").uncheck();
  await type(previewOf(page), "Multiplier of A", "1/7");
  const tag = await textOf(page, "Tag");
  expect(tag).not.toContain("1/7");

  await page.goto(
    course.page(`${tag}<script>addEventListener("check", ({ detail }) => { last = detail; })</script>`),
  );
  const { multipliers, answers } = await solutionIn(page);
  const copy = async (name) => {
    await page.getByLabel("Your name").fill(name);
    await page.getByRole("button", { name: "Copy my answer" }).click();
    await expect(page.locator(".side")).toContainText("Copied.");
    return page.evaluate(() => navigator.clipboard.readText());
  };
  await typeAll(page, multipliers);
  await expectVerdict(page, "Now find w");
  expect(await page.evaluate(() => last)).toMatchObject({ solved: false, score: 0.4, answers: { b: null } });
  const half = await copy("=HYPERLINK(1); <b>Ng</b>");
  await typeAll(
    page,
    answers.map(([name, text]) => [name, text.replace(".", ",")]),
  );
  expect(await page.evaluate(() => last)).toMatchObject({
    solved: true,
    score: 1,
    answers: { b: Number(answers[2][1]) },
  });
  const whole = await copy("Zoë");

  await page.goto(`${site.url}marking/`);
  await page.getByLabel("The problem").fill(tag);
  await page
    .getByLabel("The answers")
    .fill(`id,answer\n17,${half}\n18,${half.replace("c=2", "c=3").replace("Ng", "Li")}`);
  const html = `<p>${whole.replaceAll("&", "&amp;")}</p>`;
  const buffer = Buffer.from(
    zipSync({ "19/text.html": strToU8(html), "20/text.html": strToU8("<p>Sorry</p>") }),
  );
  await page.getByLabel("Or open").setInputFiles({ name: "class.zip", mimeType: "application/zip", buffer });
  await expect(page.locator(".totals")).toContainText("2 of 4 answers marked, with a mean of 70. 2 flagged.");
  await expect(page.locator("#results b")).toHaveCount(0);
  await expectAccessible(page);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download" }).click(),
  ]);
  const { data } = Papa.parse(await readFile(await download.path(), "utf8"), {
    header: true,
    skipEmptyLines: true,
  });
  expect(data).toMatchObject([
    {
      student: "'=HYPERLINK(1); <b>Ng</b>",
      source: "17",
      score: "40",
      multipliers: "right",
      w: "blank",
      flag: "",
    },
    { source: "18", score: "", flag: "An answer to another problem: C is 3, not 2." },
    { student: "Zoë", source: "19/text.html", seed: "week 3", score: "100", width: "right" },
    { source: "20/text.html", score: "", flag: "Not marked. The file holds no answer." },
  ]);
});

test("no state of homework shows the solution, or offers another problem", async ({ page, site }) => {
  test.slow();
  await page.goto(`${site.url}#v=1`);
  await page.getByRole("application").press("a");
  await expect(page).toHaveURL(/points=/);
  for (const settings of [
    "controls=c+estimator+outlier",
    "estimator=nu-svc",
    "count=41",
    "sample=three-classes",
    "sample=xor&kernel=linear&c=Infinity",
    "count=400&view=gram",
    "view=challenge&reveal",
  ]) {
    await page.goto(`${site.url}#v=1&homework&${settings}`);
    const figure = page.locator("wide-margin");
    await expect.poll(() => figure.evaluate(({ state }) => state.homework)).toBe("true");
    const svg = await figure.evaluate((element) => element.settled().then(() => element.toSvg()));
    // The boundary is the only line of this colour and width.
    expect(svg, settings).not.toMatch(/stroke="#1b2230" stroke-width="2"/);
    await expect(page.getByRole("application")).not.toHaveAccessibleName(/support/);
    await expect(figure.locator(".controls, .history, .obstacle button, .experiments button")).toHaveCount(0);
  }
  await expectAccessible(page);
  await openDialog(page);
  await expect(dialogOf(page).getByLabel("Homework")).toBeDisabled();
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Leave this homework" }).click();
  const shown = () =>
    page
      .locator("wide-margin")
      .first()
      .evaluate((element) => element.toSvg());
  await expect.poll(shown).toMatch(/stroke="#1b2230" stroke-width="2"/);
});

test("a frame tells its parent of marks, and offers the answer as text if it may not copy", async ({
  page,
  site,
  course,
}) => {
  const frame = (settings) =>
    `<iframe sandbox="allow-scripts" width="900" height="800" src="${site.url}#v=1&${settings}"></iframe>`;
  const listen = `<script>checks = []; addEventListener("message", ({ data }) => data.type === "widemargin:check" && checks.push(data))</script>`;
  const last = () => page.evaluate(() => checks.at(-1));
  await page.goto(
    course.page(listen + frame(`${FOUR}&homework&multipliers=1/4+0+1/4&answers=.5+.5+-2+2.828`)),
  );
  const inner = page.frames()[1];
  await expect
    .poll(last)
    .toMatchObject({ solved: true, answers: { multipliers: [0.25, 0, 0.25, 0], w: [0.5, 0.5] } });
  await type(inner, "Multiplier of B", "none");
  await expect
    .poll(last)
    .toMatchObject({ solved: false, score: 0.6, answers: { multipliers: [0.25, null, 0.25, 0] } });
  await inner.getByRole("button", { name: "Copy my answer" }).click();
  await expect(inner.getByLabel("Your answer")).toHaveValue(/^widemargin-answer:.*1%2F4\+%3F.*&end$/);

  await page.goto(course.page(listen + frame(`${FOUR}&view=challenge&line=0+4+4+0`)));
  await expect.poll(last).toMatchObject({ solved: true, score: 1, answers: { line: [0, 4, 4, 0] } });
});

test("multipliers stay with their points, go with the sample, and come back from the state", async ({
  page,
  site,
}) => {
  await page.goto(`${site.url}#v=1&${FOUR}&view=kkt&multipliers=1/8+0+1/8`);
  await fitted(page);
  const figure = page.locator("wide-margin");
  const typed = () => figure.evaluate(({ state }) => state.multipliers);
  await expect(page.locator(".formula")).toContainText("is infeasible");
  for (const key of ["n", "Delete"]) await page.getByRole("application").press(key);
  expect(await typed()).toBe("0 1/8");
  await page.getByRole("button", { name: "Undo" }).click();
  expect(await typed()).toBe("1/8 0 1/8");
  const state = await figure.evaluate(({ state }) => state);
  await page.getByLabel("Data").selectOption("exercise");
  expect(await typed()).toBe("0");
  expect(await figure.evaluate((element, state) => [element.load(state), element.state], state)).toEqual([
    [],
    state,
  ]);
});

test("the manual's exercise takes a student's number, keeps its fields still, and shows the score", async ({
  page,
  site,
  course,
}) => {
  const [, recipe] = (await readFile(built("docs/homework.md"), "utf8")).match(/^```html\n(.+?)^```/ms);
  await page.goto(course.page(recipe.replace("widemargin.element.js", site.script)));
  await page.getByLabel("Your student number").fill("202600012345");
  await page.getByLabel("Your student number").blur();
  const { multipliers } = await solutionIn(page);
  const top = () => page.getByLabel("Width").evaluate((field) => field.getBoundingClientRect().top + scrollY);
  const before = await top();
  await typeAll(page, multipliers);
  await expect(page.locator("output")).toHaveText("40%");
  expect(await top()).toBeCloseTo(before, -1);
});

test("a slip in retyping the student number loses no work", async ({ page, site }) => {
  await page.goto(`${site.url}#v=1&sample=exercise&homework&personal`);
  await type(page, "Your student number", "s123");
  const fields = ["Multiplier of A", "Width"].map((name) => page.getByLabel(name, { exact: true }));
  for (const field of fields) await field.fill("1/4");
  for (const [number, shown] of [
    ["S123", "1/4"],
    ["s1234", ""],
    ["s123", "1/4"],
  ]) {
    await type(page, "Your student number", number);
    for (const field of fields) await expect(field).toHaveValue(shown);
  }
});

test("a complaint does not move the button that copies from under a click", async ({ page, site }) => {
  await page.setViewportSize({ width: 1280, height: 1200 });
  await page.goto(`${site.url}#v=1&sample=exercise&homework&multipliers=0`);
  await page.getByLabel("Multiplier of A", { exact: true }).fill("1/");
  await page.getByRole("button", { name: "Copy my answer" }).click({ delay: 100 });
  await expect(page.locator(".kkt-slip")).toBeVisible();
  await expect(page.locator(".side")).toContainText(/Copied|Copy all of the text/);
});

test("marking says when a file's names have lost letters", async ({ page, site }) => {
  await page.goto(`${site.url}marking/`);
  await page.locator('[name="problem"]').fill(`${site.url}#v=1&sample=exercise&homework`);
  const file = { name: "class.csv", mimeType: "text/csv", buffer: Buffer.from("Zoë,none", "latin1") };
  await page.locator('[name="files"]').setInputFiles(file);
  await expect(page.locator("#results")).toContainText("class.csv is not UTF-8");
});
