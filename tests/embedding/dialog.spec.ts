// Each thing that the Embed dialog gives is taken to where a teacher would put it, and opened there.
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import fc from "fast-check";
import { tagSnippet } from "../../web/src/embed/snippets.ts";
import { expectAccessible } from "../browser/helpers.ts";
import { dialogOf, openDialog, previewOf, save, textOf } from "./dialog.ts";
import { expectLive, fitted, STREET, STREET_LINK } from "./figure.ts";
import { built, test } from "./fixtures.ts";

const MARKUP = `</script><img src=x onerror="document.title='run'"> & "ξ" '{{ x }}' $& \`a\` <!--`;
const NAMED = {
  ...STREET,
  points: `0,0,<b>no</b>,${MARKUP}; 2,0,yes &amp\\; no`,
  "x-label": MARKUP.slice(0, 60),
};

const settingsOf = (scope) =>
  scope.evaluate(() => [...document.querySelectorAll("wide-margin")].at(-1).settings);

/** Opens the dialog on points and a title full of markup, and gives the settings that every format must hold. */
async function chooseMarkup(page, site) {
  await openDialog(page, `${site.url}#${new URLSearchParams(NAMED)}`);
  await dialogOf(page).getByLabel("Title").fill(MARKUP);
  await dialogOf(page).getByRole("button", { name: "Only the open one" }).click();
  await dialogOf(page).getByLabel("Points can be edited").uncheck();
  await fitted(page);
  const settings = await settingsOf(page);
  expect(settings).toMatchObject({ heading: MARKUP, views: ["street"], readonly: true });
  expect(settings.points).toMatchObject([{ label: "<b>no</b>", name: MARKUP }, { label: "yes &amp; no" }]);
  return settings;
}

async function expectShown(frame, settings) {
  await fitted(frame);
  expect(await settingsOf(frame)).toEqual(settings);
  await expect(frame.locator("wide-margin .heading")).toHaveText(MARKUP);
  await expect(frame.locator("wide-margin .classes")).toContainText("<b>no</b>");
  await expect(frame.locator("img")).toHaveCount(0);
}

test("the link, copied to the clipboard, opens the figure in the preview", async ({
  page,
  site,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const settings = await chooseMarkup(page, site);
  await expect(dialogOf(page)).toContainText("works on this computer only");
  await page.getByRole("button", { name: "Copy" }).click();
  await expect(dialogOf(page)).toContainText("Copied.");
  const other = await context.newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expectShown(other, settings);
});

test("the frame has the figure's own height, with no script to resize it", async ({ page, site, course }) => {
  const settings = await chooseMarkup(page, site);
  const snippets = [];
  for (const width of [480, 1000]) {
    await dialogOf(page).getByLabel("Width").selectOption(String(width));
    await expect.poll(() => previewOf(page).evaluate((element) => element.offsetWidth)).toBe(width);
    await page.evaluate(
      () =>
        new Promise((drawn) =>
          requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(drawn))),
        ),
    );
    snippets.push([width, await textOf(page, "Frame")]);
  }
  for (const [width, snippet] of snippets) {
    await page.goto(course.page(snippet));
    const frame = page.frames()[1];
    await expectShown(frame, settings);
    await expect(page.locator("iframe")).toHaveAttribute("title", MARKUP);
    const content = await frame.evaluate(() => Math.ceil(document.body.getBoundingClientRect().height));
    expect(await frame.evaluate(() => [innerWidth, innerHeight])).toEqual([width, content]);
  }
});

test("the tag names this version's script, which the site serves", async ({ page, site, course }) => {
  const settings = await chooseMarkup(page, site);
  const { version } = JSON.parse(await readFile(built("package.json"), "utf8"));
  const snippet = await textOf(page, "Tag");
  expect(snippet).toContain(`src="${site.url}v${version}/widemargin.element.js"`);
  const script = await readFile(await save(page, "Tag", "Save the script"));
  expect(script.equals(await readFile(built("dist/widemargin.element.js")))).toBe(true);
  await page.goto(course.page(snippet));
  await expectShown(page, settings);
});

test("the saved file opens offline, and can save itself again", async ({ page, site, context }) => {
  const settings = await chooseMarkup(page, site);
  const first = await save(page, "File", "Save the HTML file");
  await context.setOffline(true);
  await page.goto(pathToFileURL(first).href);
  await expectShown(page, settings);
  await expect(page).toHaveTitle(MARKUP);

  await openDialog(page);
  await dialogOf(page).getByLabel("Colours").selectOption("dark");
  await page.goto(pathToFileURL(await save(page, "File", "Save the HTML file")).href);
  await expectShown(page, { ...settings, theme: "dark" });
});

test("views and controls are chosen in the preview, outlast the dialog, and leave the page alone", async ({
  page,
  site,
}) => {
  await openDialog(page, site.url + STREET_LINK);
  const dialog = dialogOf(page);
  const views = dialog.getByRole("group", { name: "Views" });
  const controls = dialog.getByRole("group", { name: "Controls" });
  await views.getByRole("button", { name: "Only the open one" }).click();
  await views.getByLabel("KKT").check();
  await controls.getByLabel("All that apply").uncheck();
  for (const name of ["Data", "Kernel", "ν", "ε", "Degree"])
    await controls.getByLabel(name, { exact: true }).uncheck();
  await expect(previewOf(page).getByRole("tab")).toHaveCount(2);
  await expect(previewOf(page).getByRole("combobox")).toHaveCount(0);
  await previewOf(page).getByRole("tab", { name: "KKT" }).click();
  await expect.poll(() => textOf(page, "Tag")).toContain('views="street kkt" view="kkt" controls="c gamma"');

  await views.getByLabel("KKT").uncheck();
  await views.getByRole("checkbox").first().click();
  await expect(views.getByRole("checkbox").first()).toBeChecked();
  await page.keyboard.press("Escape");
  await expect(page.locator("wide-margin")).toHaveCount(1);
  await expect(page.getByRole("button", { name: "Embed" })).toBeFocused();
  expect(await settingsOf(page)).toMatchObject({ controls: null, view: null });

  await expectLive(page);
  const { points } = await settingsOf(page);
  await openDialog(page);
  expect(await settingsOf(page)).toMatchObject({ points, views: ["street"], controls: ["c", "gamma"] });
});

test("edits in the preview reach the page, and a title and homework stay with their figure", async ({
  page,
  site,
}) => {
  await openDialog(page, site.url + STREET_LINK);
  const dialog = dialogOf(page);
  await previewOf(page).getByLabel("C, exact value").fill("7");
  await previewOf(page).getByRole("tab", { name: "Gram" }).click();
  await dialog.getByLabel("Title").fill("Week 1");
  await dialog.getByLabel("Colours").selectOption("dark");
  await dialog.getByLabel("Homework").check();
  await dialog.getByRole("button", { name: "Close" }).click();
  await expect(page).toHaveURL(/c=7.*view=gram/);
  expect(await settingsOf(page)).toMatchObject({ heading: "", homework: false, readonly: false });

  await page.getByRole("application").press("n");
  await page.getByRole("application").press("ArrowLeft");
  await page.getByLabel("C, exact value").fill("3");
  await openDialog(page);
  expect(await settingsOf(page)).toMatchObject({ c: 3, heading: "Week 1", homework: true });
  await dialog.getByRole("button", { name: "Close" }).click();
  await page.getByLabel("Data").selectOption("moons");
  await openDialog(page);
  expect(await settingsOf(page)).toMatchObject({ heading: "", homework: false, theme: "dark" });
});

test("points that are too many for a link still fit in a file", async ({ page, site }) => {
  await page.goto(site.url);
  await page.evaluate(() => {
    const point = (_, i) => ({ x: Math.sin(i) + 3 * (i % 2), y: Math.cos(i * i), label: i % 2 });
    document.querySelector("wide-margin").points = Array.from({ length: 4000 }, point);
  });
  await openDialog(page);
  const settings = await settingsOf(page);
  await expect(dialogOf(page)).toContainText("do not fit in a link");
  await expect(page.getByRole("button", { name: "Copy" })).toHaveCount(0);
  await page.goto(pathToFileURL(await save(page, "File", "Save the HTML file")).href);
  await fitted(page);
  expect(JSON.stringify(await settingsOf(page))).toBe(JSON.stringify(settings));
});

test("a file that cannot be had, and a clipboard that is refused, are explained", async ({ page, site }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await page.route("**/widemargin.html", (route) => route.fulfill({ status: 404 }));
  await openDialog(page, site.url);
  await page.getByRole("button", { name: "Copy" }).click();
  await expect(dialogOf(page)).toContainText("press Ctrl+C");
  expect(await page.evaluate(() => String(getSelection()))).toBe(await textOf(page, "Link"));
  await dialogOf(page).getByRole("radio", { name: "File" }).check();
  await page.getByRole("button", { name: "Save the HTML file" }).click();
  await expect(dialogOf(page)).toContainText(`Not saved: ${site.url}widemargin.html could not be loaded.`);
});

test("the development server has the script and the single file too", async ({ page, course }) => {
  await openDialog(page, `./${STREET_LINK}`);
  const [snippet, file] = [await textOf(page, "Tag"), await save(page, "File", "Save the HTML file")];
  for (const address of [course.page(snippet), pathToFileURL(file).href]) {
    await page.goto(address);
    await expectLive(page);
  }
});

for (const [width, colorScheme] of [
  [1280, "light"],
  [320, "dark"],
]) {
  test(`the dialog is accessible at ${width} px, ${colorScheme}`, async ({ page, site }) => {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    await openDialog(page, site.url);
    await expect(dialogOf(page).getByRole("radio", { name: "Link" })).toBeFocused();
    await page.keyboard.press("ArrowRight");
    await expect(dialogOf(page).getByLabel("Frame to copy")).toBeVisible();
    await expectAccessible(page);
    expect(await dialogOf(page).evaluate((dialog) => dialog.scrollWidth - dialog.clientWidth)).toBe(0);
  });
}

test("any text comes back whole from a tag, which has nothing in it for Markdown to read", async ({
  page,
}) => {
  const piece = fc.constantFrom(..."&\"'<>{}%#`\\[]$;= \r\n\tξ😀a", "&amp;", "</script>", "<!--");
  const texts = fc.sample(fc.string({ unit: piece, maxLength: 12 }), { seed: 6, numRuns: 500 });
  const snippets = texts.map((heading) => tagSnippet("a.js", { heading }));
  const read = (snippets) =>
    snippets.map((snippet) =>
      new DOMParser()
        .parseFromString(snippet, "text/html")
        .querySelector("wide-margin")
        .getAttribute("heading"),
    );
  expect(await page.evaluate(read, snippets)).toEqual(texts);
  expect(snippets.filter((snippet) => /[`\\[${]|\n.*\n/.test(snippet))).toEqual([]);
});

test("going back closes the dialog, and its edits stay off the figure that comes", async ({ page, site }) => {
  await page.goto(`${site.url}#v=1&sample=moons`);
  await fitted(page);
  const pointsOnPage = () => page.locator("main wide-margin").evaluate(({ points }) => points);
  const moons = await pointsOnPage();
  await openDialog(page, `${site.url}#v=1&sample=overlapping`);
  await previewOf(page)
    .locator(".plot > canvas")
    .click({ position: { x: 60, y: 60 } });
  await page.goBack();
  await expect(dialogOf(page)).toBeHidden();
  await expect(previewOf(page)).toHaveCount(0);
  expect(await pointsOnPage()).toEqual(moons);
});
