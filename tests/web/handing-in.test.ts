import fc from "fast-check";
import { expect, test } from "vitest";
import { columns, gradeAll, solve } from "../../web/marking/grades.ts";
import { readAnswers } from "../../web/marking/read.ts";
import { toAnswer } from "../../web/src/homework/answer.ts";
import { samplePoints } from "../../web/src/samples/index.ts";
import { fromAttributes } from "../../web/src/settings/attributes.ts";
import { fromFragment, toFragment } from "../../web/src/settings/link.ts";
import { resolve } from "../../web/src/settings/table.ts";

const { signal } = new AbortController();
const settingsOf = (attributes) => resolve(fromAttributes({ homework: "", ...attributes }).given);

async function table(problem, text, personal = false) {
  const { submissions } = readAnswers({ text });
  const grades = await gradeAll(await solve(settingsOf(problem), signal), submissions, personal, signal);
  return grades.map((grade) =>
    Object.fromEntries(Object.entries(columns).map(([name, cell]) => [name, cell(grade)])),
  );
}

// Students' answers are stored data.
const PUBLISHED =
  "widemargin-answer:v=1&sample=exercise&multipliers=0+1%2F16+1%2F16+1%2F8&homework=true&answers=1%2F4+1%2F4+%5F+%3F&student=Zo%C3%AB+Ng&end";

test("a published answer is read whole", () => {
  const [{ reading }] = readAnswers({ text: PUBLISHED }).submissions;
  expect(reading.notices).toEqual([]);
  expect(reading.given).toMatchObject({ student: "Zoë Ng", answers: ["1/4", "1/4", "_", "?"] });
  expect(toAnswer(resolve(reading.given))).toBe(PUBLISHED);
});

test("any name comes back from an answer, however it is quoted, wrapped or run together", () => {
  const piece = fc.constantFrom(..."&=+%_*,;\"'<> é😀", "&end", "widemargin-answer:");
  const dressed = fc.constantFrom(
    (answer) => `"7","${answer}"\r\n`,
    (answer) => `Here it is: ${answer}. Thanks!\n`,
    (answer) => `${answer.replaceAll("&", "&amp;")}\n`,
    (answer) => `${answer.slice(0, 40)}\n${answer.slice(40)}\n`,
    (answer) => answer,
  );
  const property = fc.property(
    fc.array(fc.tuple(fc.string({ unit: piece, minLength: 1, maxLength: 5 }), dressed)),
    (entries) => {
      const text = entries
        .map(([student, dress]) => dress(toAnswer(settingsOf({ sample: "exercise", student }))))
        .join("");
      const { submissions, strays } = readAnswers({ text });
      expect(submissions.map(({ reading }) => reading.given.student)).toEqual(
        entries.map(([student]) => student),
      );
      expect(strays).toEqual([]);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("an answer that is cut short is never marked, and takes no other with it", async () => {
  for (let end = "widemargin-answer:".length; end < PUBLISHED.length; end += 7) {
    const rows = await table({ sample: "exercise" }, `a ${PUBLISHED.slice(0, end)}\nb ${PUBLISHED}`);
    expect(rows).toMatchObject([
      { source: "a", score: undefined, flag: "Not marked. The answer was cut short." },
      { source: "b", student: "Zoë Ng", flag: "" },
    ]);
  }
});

test("lines with no answer are reported", () => {
  expect(readAnswers({ text: `name,answer\nAda,${PUBLISHED},late\nBo,\n\nCy,sorry` }).strays).toEqual([
    "name,answer",
    "Bo,",
    "Cy,sorry",
  ]);
});

test("other points, another kernel or another seed are another problem, but a title or an unused γ is not", async () => {
  const problem = { points: "0,0,-1; 2,0,1", c: "Infinity" };
  const changes = [
    { heading: "Mine", gamma: "3" },
    { points: "0,0,-1; 2,1,1" },
    { kernel: "rbf" },
    { c: "0.5" },
  ];
  const answers = changes.map((change) =>
    toAnswer(settingsOf({ ...problem, multipliers: "1/2 1/2", ...change })),
  );
  const link = "https://example.org/#v=1&points=0,0,-1;2,0,1&c=Infinity&multipliers=0.5+0.5";
  const rows = await table(problem, [link, ...answers].join("\n"));
  expect(rows.map(({ score }) => score)).toEqual(["40", "40", undefined, undefined, undefined]);
});

test("with a seed each, every answer is marked under its own, and a shared one is flagged", async () => {
  const answers = [
    ["Ada", "ada"],
    ["Bo", "bo"],
    ["Cy", "BO"],
  ].map(([student, seed]) => toAnswer(settingsOf({ sample: "exercise", student, seed })));
  const flags = async (personal) =>
    (await table({ sample: "exercise" }, answers.join("\n"), personal)).map(({ flag }) => flag);
  expect(await flags(true)).toEqual([
    "",
    "Another answer has the same seed.",
    "Another answer has the same seed.",
  ]);
  expect(new Set(await flags(false))).toEqual(
    new Set(["An answer to another problem: it has another seed."]),
  );
});

const SOLVED = { multipliers: "0 1/16 1/16 1/8" };
const rowsFor = (problem, changes, personal) =>
  table(
    problem,
    changes.map((change) => toAnswer(settingsOf({ ...problem, ...change }))).join("\n"),
    personal,
  );

test("last week's seed, a missing number and a missing name are flagged", async () => {
  const asked = { sample: "exercise", seed: "week 3", personal: "" };
  expect(
    await rowsFor(asked, [{ "student-id": "007" }, { "student-id": "8", seed: "week 2" }, { student: "Cy" }]),
  ).toMatchObject([
    { seed: "007 week 3", score: "0", flag: "" },
    { score: undefined, flag: "An answer to another problem: it has another seed." },
    { flag: expect.stringContaining("no student number") },
  ]);

  const scripted = ["s1 week 3", "s2 week 2", "week 3"].map((seed) => ({ seed, student: seed }));
  const rows = await rowsFor({ sample: "exercise", seed: "week 3" }, scripted, true);
  expect(rows.map(({ flag }) => flag)).toEqual([
    "",
    expect.stringContaining("another week"),
    expect.stringContaining("no student number"),
  ]);

  const [own, copy] = [{ student: "Ada" }, {}].map((name) =>
    toAnswer(settingsOf({ sample: "exercise", ...SOLVED, ...name })),
  );
  expect(await table({ sample: "exercise" }, `1,${own}\n2,${copy}`)).toMatchObject([
    { flag: "" },
    { flag: expect.stringContaining("same entries") },
  ]);
  expect(await table({ sample: "exercise" }, copy)).toMatchObject([{ flag: "It has no name." }]);
});

test("a teacher's own points have no seed to share", async () => {
  const rows = await rowsFor({ points: "0,0,-1; 2,0,1" }, [{ student: "Ada" }, { student: "Bo" }], true);
  expect(rows.map(({ flag }) => flag)).toEqual(["", ""]);
});

test("a number keeps its zeros, and the problem that it gives", async () => {
  const [row] = await rowsFor({ sample: "exercise" }, [{ seed: "00451234", student: "Ada" }], true);
  expect(row).toMatchObject({ seed: "00451234", flag: "" });
  const pointsOf = (attributes) => samplePoints(settingsOf({ sample: "exercise", ...attributes }));
  const before = samplePoints({ sample: "exercise", count: null, seed: 451234, c: Infinity });
  for (const name of ["seed", "student-id"]) expect(pointsOf({ [name]: "00451234" })).toEqual(before);
  expect(pointsOf({ "student-id": "s1", seed: "03" })).toEqual(pointsOf({ seed: "s1 3" }));
});

const wrap = (text, width, prefix = "") =>
  text
    .match(new RegExp(`.{1,${width}}`, "g"))
    .map((line) => prefix + line)
    .join("\r\n");
const givenIn = (text) => readAnswers({ text }).submissions.map(({ reading }) => reading);

test("an answer comes through mail that wraps, quotes or encodes it anywhere", () => {
  for (let width = 20; width < 80; width++)
    for (const mail of [
      wrap(`Dear Professor, ${PUBLISHED}`, width),
      wrap(PUBLISHED, width, "> > "),
      wrap(PUBLISHED.replaceAll("=", "=3D"), width).replaceAll("\r\n", "=\r\n"),
    ])
      expect(givenIn(`${mail}\r\nThanks`), mail).toEqual(givenIn(PUBLISHED));
});

test.each([
  { sample: "exercise", answers: "1/4 1/4 -2 2.828" },
  { sample: "exercise", student: "Ng, Zoë" },
  { points: "1,1,-1,A; 0,1.5,-1,B; 3,3,1,C; 4,2,1,D" },
  { points: "1,1,-1; 3,3,1" },
])("a link ends where it ends: %j", (attributes) => {
  const link = `https://example.org/widemargin/#${toFragment(settingsOf({ ...SOLVED, ...attributes }))}`;
  const href = link.replaceAll("&", "&amp;");
  for (const text of [
    `Ada,${link},late`,
    `Ada;${link};17`,
    `"Ada","${link}","late"`,
    `See ${link}. Thanks`,
    `(${link}), I think`,
    `<a href="${href}">my work</a>`,
    `<p><a class="x" href='${href}'>${href}</a></p>`,
    ...[66, 72, 76].map((width) => `${wrap(link, width, "> ")}\nThanks`),
  ])
    expect(givenIn(text), text).toEqual([fromFragment(link.split("#")[1])]);
  expect(givenIn(`${link},${link}`)).toHaveLength(2);
});

test("a link that ends in a bare flag leaves the next cell alone", () => {
  expect(givenIn("Ada,https://example.org/#v=1&homework,late")).toEqual([fromFragment("v=1&homework")]);
});
