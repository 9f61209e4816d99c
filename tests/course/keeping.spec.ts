// Homework keeps its secret, and the student's work.
import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { chromiumPath } from "../../scripts/browsers.mjs";
import { expectAccessible } from "../browser/helpers.ts";
import { dialogOf, openDialog, previewOf, save, textOf } from "../embedding/dialog.ts";
import { fitted } from "../embedding/figure.ts";
import { test } from "../embedding/fixtures.ts";
import { expectVerdict, solutionIn, type, typeAll } from "./student.ts";

// Playwright switches off the partitioned storage that a frame from another site has in any browser. This list replaces its own.
test.use({ launchOptions: { executablePath: chromiumPath, args: ["--disable-features=Translate"] } });

for (const width of [1280, 360]) {
  test.describe(`at ${width} px`, () => {
    test.use({ viewport: { width, height: 800 } });

    test("leaving homework shows its solution neither on the way nor after Undo", async ({ page, site }) => {
      await page.goto(`${site.url}#v=1&sample=exercise&homework`);
      await fitted(page);
      await page.getByRole("button", { name: "Zoom out" }).click();
      await expect(page).toHaveURL(/zoom=/);
      await page.evaluate(() => {
        const element = document.querySelector("wide-margin");
        addEventListener("hashchange", () => Object.assign(globalThis, { lingers: !!element.model }));
      });
      await page.getByRole("link", { name: "Leave this homework" }).click();
      await expect.poll(() => page.evaluate(() => globalThis.lingers)).toBe(false);
      await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
    });

    test("Embed keeps homework through a change of C, and none of the answers tried", async ({
      page,
      site,
    }) => {
      await openDialog(page, `${site.url}#v=1&sample=exercise`);
      const dialog = dialogOf(page);
      const { multipliers } = await solutionIn(page);
      await dialog.getByLabel("Title").fill("Week 3");
      await dialog.getByLabel("Homework").check();
      await typeAll(previewOf(page), multipliers);
      expect(await readFile(await save(page, "Picture", "Save the SVG"), "utf8")).not.toContain(
        "the boundary",
      );
      await expectVerdict(previewOf(page), "Now find w");
      await dialog.getByLabel("Homework").uncheck();
      expect(await textOf(page, "Link")).not.toContain("multipliers");
      await dialog.getByLabel("Homework").check();
      await typeAll(previewOf(page), multipliers);
      await dialog.getByRole("button", { name: "Close" }).click();

      await expect(page.locator("wide-margin")).toHaveCount(1);
      await type(page, "C, exact value", "2");
      await expect(page).toHaveURL(/#v=1&sample=exercise&c=2$/);
      await openDialog(page);
      expect(await textOf(page, "Link")).toMatch(/#v=1&sample=exercise&c=2&heading=Week\+3&homework=true$/);
    });

    test("Embed objects to homework that cannot be solved", async ({ page, site }) => {
      await openDialog(page, `${site.url}#v=1&sample=overlapping`);
      await type(previewOf(page), "C, exact value", "∞");
      await expect(dialogOf(page).locator(".embed-output .notice")).toHaveCount(0);
      await dialogOf(page).getByLabel("Homework").check();
      await expect(dialogOf(page).locator(".embed-output .notice")).toContainText("has no solution");
    });

    test("a frame asks for a student's number, keeps the work through a reload, and is marked", async ({
      page,
      site,
      course,
      context,
    }) => {
      await context.grantPermissions(["clipboard-read", "clipboard-write"]);
      await openDialog(page, `${site.url}#v=1&sample=exercise&seed=week+3`);
      await dialogOf(page).getByLabel("Homework").check();
      await dialogOf(page).getByLabel("Ask for a student number").check();
      await type(previewOf(page), "Your student number", "1");
      await expectAccessible(page);
      const snippet = await textOf(page, "Frame");
      await page.goto(course.page(snippet));
      const frame = () => page.frames()[1];
      await expect(frame().getByRole("textbox")).toHaveCount(1);
      const shared = await solutionIn(frame());
      await type(frame(), "Your student number", "00451234");
      const { multipliers, answers } = await solutionIn(frame());
      expect(multipliers).not.toEqual(shared.multipliers);
      await typeAll(frame(), multipliers);
      for (const [name, text] of answers) await frame().getByLabel(name, { exact: true }).fill(text);

      await page.reload();
      await expectVerdict(frame(), "Solved");
      await frame().getByRole("button", { name: "Copy my answer" }).click();
      await expect(frame().locator(".side")).toContainText("Copied.");
      const answer = await page.evaluate(() => navigator.clipboard.readText());
      await page.goto(`${site.url}marking/`);
      await page.getByLabel("The problem").fill(snippet);
      const link = `${site.url}#${answer.replace(/^.*?:|&end$/g, "")}`.replaceAll("&", "&amp;");
      const buffer = Buffer.from(`<p>Here is <a href="${link}">my work</a>.</p><p>Ada</p>`);
      await page.getByLabel("Or open").setInputFiles({ name: "ada.html", mimeType: "text/html", buffer });
      await expect(page.locator(".totals")).toContainText(
        "1 of 1 answer marked, with a mean of 100. 0 flagged.",
      );
      await expect(page.locator("td.seed")).toHaveText("00451234 week 3");
      await page
        .getByLabel("The answers")
        .fill(answer.replace("week+3", "week+2").replace(/.{60}/g, "$&\n> "));
      await expect(page.locator("td.flag").first()).toContainText("it has another seed");
    });
  });
}

test("each tag keeps its own work through a reload, until the page clears it", async ({
  page,
  site,
  course,
}) => {
  const tags = [1, 2].map((seed) => `<wide-margin sample="exercise" seed="${seed}" homework></wide-margin>`);
  await page.goto(course.page(`<script src="${site.script}"></script>${tags.join("")}`));
  const [first, second] = [0, 1].map((k) => page.locator("wide-margin").nth(k).getByLabel("Multiplier of A"));
  await second.fill("1/7");
  await page.reload();
  await expect(second).toHaveValue("1/7");
  await expect(first).toHaveValue("");
  await page
    .locator("wide-margin")
    .last()
    .evaluate((element) => element.load({ sample: "exercise", seed: "2", homework: "" }));
  await expect(second).toHaveValue("");
  await page.reload();
  await fitted(page);
  await expect(second).toHaveValue("");
});
