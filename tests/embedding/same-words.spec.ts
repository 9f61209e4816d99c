// A model of text must mean the same in every engine.
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { webkitDriverPath, xvfbPath } from "../../scripts/browsers.mjs";
import { lacks } from "../../scripts/optional.mjs";
import { WORDS } from "../library/texts.ts";
import { built, launch, test } from "./fixtures.ts";
import { htmlPage } from "./server.ts";
import { withWebKit } from "./webkit.ts";

/** The hard cases, and each character of the scripts and symbols that people type, between two letters. */
function textsToTry() {
  const blocks = [
    [0x20, 0x61c],
    [0x900, 0xc39],
    [0xe01, 0xe5b],
    [0x1e00, 0x20bf],
    [0x2100, 0x27bf],
    [0x3000, 0x312f],
    [0x4e00, 0x4eff],
    [0xac00, 0xacff],
    [0xfb00, 0xfb06],
    [0xff01, 0xffee],
    [0x1f300, 0x1f64f],
  ];
  const codes = blocks.flatMap(([from, to]) => Array.from({ length: to - from + 1 }, (_, at) => from + at));
  // A newer engine may know letters that Node does not.
  const known = codes
    .map((code) => `a${String.fromCodePoint(code)}b`)
    .filter((text) => !/\p{Cn}/u.test(text));
  return [...WORDS.map(([text]) => text), ...known];
}

/** Runs wherever it is sent. Text goes both ways as JSON, which keeps a lone surrogate. */
async function learnAndAnswer(folder, given) {
  const { texts, saved } = JSON.parse(given);
  const [{ LinearSVC }, { loadModel }] = [
    await import(`${folder}/index.js`),
    await import(`${folder}/predict.js`),
  ];
  const model = await LinearSVC.fit(
    texts,
    texts.map((_, row) => row % 2),
    { text: { words: [1, 2], chars: [2, 3] } },
  );
  const values = [...(await loadModel(saved ?? model.toBytes())).decisionFunction(texts)];
  return JSON.stringify({ saved: model, values });
}

async function expectAsInNode(page, site) {
  const texts = textsToTry();
  const inNode = JSON.parse(
    await learnAndAnswer(pathToFileURL(built("dist")).href, JSON.stringify({ texts })),
  );
  await page.goto(site.add(htmlPage("")));
  const there = JSON.parse(
    await page.evaluate(learnAndAnswer, "/dist", JSON.stringify({ texts, saved: inNode.saved })),
  );
  expect(texts.filter((_, row) => there.values[row] !== inNode.values[row])).toEqual([]);
  expect(JSON.stringify(there.saved) === JSON.stringify(inNode.saved)).toBe(true);
}

for (const name of ["Chromium", "Firefox"])
  test(`${name} finds the terms that Node does, and gives its bits`, async ({ site }) => {
    test.slow();
    const browser = await launch(name);
    try {
      await expectAsInNode(await browser.newPage(), site);
    } finally {
      await browser.close();
    }
  });

test("WebKit finds the terms that Node does, and gives its bits", async ({ site }) => {
  test.skip(lacks(webkitDriverPath, "WebKitWebDriver") || lacks(xvfbPath, "Xvfb"));
  test.slow();
  await withWebKit((page) => expectAsInNode(page, site));
});
