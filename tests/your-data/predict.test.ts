import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { LinearSVC, loadModel, SVC, SVR } from "widemargin";
import { readCsv, readRecords } from "widemargin/data";
import { exportLibsvm, sortFiles } from "../../web/data/worker/model-files.ts";
import { open } from "../../web/data/worker/open.ts";
import { reasons } from "../../web/data/worker/reasons.ts";
import { fileOf, headOf, predicted, sampleText, select, tuned } from "./helpers.ts";

const text = await sampleText("loaves.csv");
const { card } = await tuned(await select(fileOf("loaves.csv", await headOf("loaves.csv", 200))));
const expected = (await loadModel(await card.files[0].blob.text())).predict(
  readCsv(text, { schema: card.schema }).X,
);

const rowsOf = async ({ file }) => Papa.parse((await file.blob.text()).trim()).data;
const answersOf = async (predictions) => (await rowsOf(predictions)).slice(1).map((row) => row.at(-1));

test("the file comes back whole with one more column, and is scored", async () => {
  const predictions = await predicted(card, fileOf("more.csv", text));
  const [names, ...rows] = Papa.parse(text.trim()).data;
  expect(await rowsOf(predictions)).toEqual([
    [...names, "predicted result"],
    ...rows.map((row, index) => [...row, expected[index]]),
  ]);
  expect(predictions.score).toEqual({
    rows: 600,
    right: rows.filter((row, index) => row.at(-1) === expected[index]).length,
  });
});

test("columns may come in another order and style, without the target", async () => {
  const rows = Papa.parse(text.trim()).data.map((row) =>
    row.slice(0, -1).reverse().join(";").replaceAll(".", ","),
  );
  const predictions = await predicted(card, fileOf("more.csv", rows.join("\r\n")));
  expect(await answersOf(predictions)).toEqual(expected);
  expect(await predictions.file.blob.text()).toMatch(/^flour;salt/);
  expect(predictions.score).toBeUndefined();
});

test("rows stay in order from one batch to the next", async () => {
  const long = text + text.slice(text.indexOf("\n") + 1).repeat(7);
  expect(await answersOf(await predicted(card, fileOf("long.csv", long)))).toEqual(
    Array(8).fill(expected).flat(),
  );
});

test("an unseen category is reported", async () => {
  const { notes } = await predicted(card, fileOf("more.csv", text.replace(/white|wholemeal|rye/, "spelt")));
  expect(notes.join()).toContain("“spelt” in flour (line 2)");
});

test("a row with a gap is predicted, and one with no target is not scored", async () => {
  const predictions = await predicted(
    card,
    fileOf("more.csv", text.replace(/L-1002,[^,]*/, "L-1002,").replace(/,flat\n/, ",\n")),
  );
  expect(predictions).toMatchObject({ rows: 600, score: { rows: 599 } });
  expect(await answersOf(predictions)).toEqual(expected.with(1, expect.stringMatching(/flat|risen/)));
});

test("a label that the model does not know is not scored as wrong", async () => {
  const open = await predicted(card, fileOf("more.csv", text.replace(/,(flat|risen)$/gm, ",offen")));
  expect([open.score, open.notes.join()]).toEqual([undefined, expect.stringMatching(/not scored: “offen”/)]);
  expect((await predicted(card, fileOf("more.csv", text.replace(",flat\n", ",TBD\n")))).score.rows).toBe(599);
});

test("a file of one column comes back with commas, every line, and labels as codes", async () => {
  const rows = Array.from({ length: 30 }, (_, i) => ["# 4411 is late,003", "lovely,010"][i % 2]);
  const { card } = await tuned(await select(fileOf("a.csv", ["note,code", ...rows].join("\n"))));
  const { file } = await predicted(card, fileOf("b.csv", "note\n# 4411 is late\nlovely\n"));
  expect([file.name, await file.blob.text()]).toEqual([
    "b-predictions.csv",
    "note,predicted code\r\n# 4411 is late,003\r\nlovely,010\r\n",
  ]);
});

test("totals and a footer come back, with no prediction", async () => {
  const file = fileOf("more.csv", `${text}Total,9,9,9,9,,\n\nMade in May\n`);
  expect(await answersOf(await predicted(card, file))).toEqual([...expected, "", "", ""]);
});

test("a row with a typo is refused, or else given back with no prediction", async () => {
  const file = fileOf("more.csv", text.replace(/L-1002,[^,]*/, "L-1002,2o"));
  await expect(predicted(card, file)).rejects.toMatchObject({ line: 3 });
  const predictions = await predicted(card, file, { typos: "drop" });
  expect(predictions.dropped).toEqual({ count: 1, first: [3] });
  expect(await answersOf(predictions)).toEqual(expected.with(1, ""));
});

test("cells come back as they were, and a label as its file wrote it", async () => {
  const rows = Array.from({ length: 30 }, (_, i) => `${i - 12},50 €;${i < 12 ? "TRUE" : "FALSE"}`);
  const { card } = await tuned(await select(fileOf("a.csv", ["sum;owes", ...rows].join("\n"))));
  const second = ";sum;TRUE\r\n007;-12,50 €;- \r\n;;\r\n008;17,50 €;1.0\r\n";
  const { file } = await predicted(card, fileOf("b.csv", second));
  expect(await file.blob.text()).toBe(
    ';sum;TRUE;predicted owes\r\n007;-12,50 €;"- ";TRUE\r\n;;;\r\n008;17,50 €;1.0;FALSE\r\n',
  );
});

test("a model that comes with a second file gives both", async () => {
  const opened = await open({ files: [fileOf("more.csv", text), card.files[0]], layout: {} });
  expect(opened).toMatchObject({ model: { kind: "SVC" }, file: { name: "more.csv" } });
});

test("a missing column is named", async () => {
  await expect(predicted(card, fileOf("more.csv", text.replace("salt", "yeast")))).rejects.toThrow(/salt/);
});

test.each([
  ["JSON", async () => card.files[0]],
  ["a compact file", async () => card.compact],
  ["LIBSVM", () => exportLibsvm(card)],
])("a model saved as %s loads with its columns, labels and fills", async (_, save) => {
  const { model } = await open({ files: [await save()], layout: {} });
  expect(model.supportVectors).toBe(card.supportVectors);
  const gap = fileOf("more.csv", text.replace(/L-1002,[^,]*/, "L-1002,"));
  expect(await answersOf(await predicted(model, gap))).toEqual(await answersOf(await predicted(card, gap)));
});

test("a model from svm-train takes LIBSVM rows of any width", async () => {
  const header = "svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 2\nrho 0\nlabel 1 -1\nnr_sv 1 1\n";
  const { model } = await open({ files: [fileOf("m", `${header}SV\n0.5 1:1\n-0.5 1:-1 2:0\n`)], layout: {} });
  expect(model.notes.join()).toMatch(/No range file/);
  for (const rows of ["1 1:2\n1 1:-2\n", "1 1:2 5:1\n1 1:-2\n"]) {
    const predictions = await predicted(model, fileOf("rows", rows));
    expect([await answersOf(predictions), predictions.score]).toEqual([["1", "-1"], { rows: 2, right: 1 }]);
  }
});

test("amounts are written with the file's own decimal mark", async () => {
  const rows = Array.from({ length: 30 }, (_, i) => `${i},5;${3 * i},25`);
  const file = fileOf("line.csv", ["x;y", ...rows].join("\n"));
  const { card } = await tuned(await select(file), { kernel: "linear" });
  const predictions = await predicted(card, file);
  expect(predictions.score.r2).toBeGreaterThan(0.99);
  expect((await answersOf(predictions)).join(" ")).toMatch(/^(-?\d+(,\d+)? ?){30}$/);
  const whole = await predicted(card, fileOf("whole.csv", "x\tid\n7\t1\n"));
  expect(whole.file.name).toBe("whole-predictions.tsv");
  expect(await whole.file.blob.text()).toMatch(/\n7\t1\t\d+,\d+\r/);
});

const loaded = async (model) =>
  (await open({ files: [fileOf("model.json", JSON.stringify(model))], layout: {} })).model;
const reasonsOf = (card, file, row = 0) => reasons({ card, file, layout: {}, repairs: {}, row });

test("a row's reasons add up to its f, against the rows that are at hand", async () => {
  const model = await loadModel(await card.files[0].blob.text());
  const f = model.decisionFunction(readCsv(text, { schema: card.schema }).X)[1];
  const [whole, few] = [text, await headOf("loaves.csv", 2)].map((rows) => fileOf("more.csv", rows));
  for (const [used, file, source] of [
    [card, few, "typical training rows"],
    [await loaded(model), whole, "this file’s rows"],
    [await loaded(model), few, "its support vectors"],
  ]) {
    const found = await reasonsOf(used, file, 1);
    expect(found).toMatchObject({ source, answer: expected[1], sides: ["flat", "risen"] });
    expect(found.effects.reduce((sum, { value }) => sum + value, found.base)).toBeCloseTo(f, 2);
    const sizes = found.effects.map(({ value }) => Math.abs(value));
    expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
    expect(found.effects.map(({ name }) => name).sort()).toEqual(
      card.schema.features
        .map(({ name }) => `${name}: ${Papa.parse(text, { header: true }).data[1][name]}`)
        .sort(),
    );
  }
});

test("the preview and the reasons number the same rows, and find cells under any heading", async () => {
  const line = (_, i) => `${i % 7},${i % 5},${i % 3},${i % 7 > 3 ? "high" : "low"}`;
  const head = "Net  mass,,Net mass,result";
  const { card } = await tuned(
    await select(fileOf("t.csv", [head, ...Array.from({ length: 60 }, line)].join("\n"))),
  );
  const request = { card, layout: {}, repairs: { typos: "drop" } };
  const file = fileOf("more.csv", `${head}\noops,1,1,low\n\n6,,2,high\n0,1,1,low\n`);
  const { preview } = await predicted(card, file, request.repairs);
  expect(preview.rows.map((row) => row.slice(0, 3).join())).toEqual(["1,high,6", "2,low,0"]);
  const { line: where, effects } = await reasons({ ...request, file, row: 0 });
  expect(where).toBe(4);
  expect(effects.map(({ name }) => name).sort()).toEqual([
    "Net mass (2): 2",
    "Net mass: 6",
    "column 2: a gap",
  ]);
});

const tickets = fileOf("tickets.csv", await headOf("tickets.csv", 150));
const { card: router } = await tuned(await select(tickets, { text: { words: [1, 1], chars: [3, 4] } }));

describe("a model of one text column", () => {
  const card = router;

  test("takes typed lines as they are, and names those with no known word", async () => {
    const file = fileOf(
      "pasted.csv",
      'Hello, my "parcel" is late\n\nЖЖЖ\nTotal\n1 2:3\nN/A\nI was charged twice\n',
    );
    const predictions = await predicted(card, file);
    const rows = await rowsOf(predictions);
    expect(rows.map(([line]) => line)).toEqual([
      "message",
      'Hello, my "parcel" is late',
      "ЖЖЖ",
      "Total",
      "1 2:3",
      "N/A",
      "I was charged twice",
    ]);
    expect([rows[1][1], rows[6][1]]).toEqual(["delivery", "billing"]);
    expect(predictions.notes.join()).toMatch(/knows no word in lines 3, 5 and 6,/);
    expect((await reasonsOf(card, file)).effects[0].name).toBe("parcel");
    expect((await reasonsOf(card, file, 1)).effects).toEqual([]);
    expect((await predicted(card, fileOf("pasted.csv", "message"))).rows).toBe(1);
    await expect(predicted(card, fileOf("pasted.csv", " \n"))).rejects.toThrow(/no text/);
  });

  test.each([
    "my parcel is l\uFFFDte",
    "Message, please: my parcel is late",
    "my parcel is late, message",
    "<div> my parcel is late",
    '{"order": 1} my parcel is late',
    "PK\x03\x04 my parcel is late",
  ])("takes the typed line %j for a text, and not for the start of a file", async (first) => {
    const predictions = await predicted(card, fileOf("pasted.csv", `${first}\nI was charged twice`));
    expect(await answersOf(predictions)).toEqual(["delivery", "billing"]);
  });

  test("takes a file that starts with a brace for no saved model", async () => {
    expect((await sortFiles([fileOf("notes.txt", "{urgent} late parcel")])).file.name).toBe("notes.txt");
  });

  test.each([
    [["my parcel is late", "I was charged twice"]],
    [["Hello, my parcel is late", "I was charged twice, again, today"]],
    [["Hello, my parcel is late", "Hello, I was charged twice"]],
    [
      ['my "parcel",\nis late', "I was charged twice"],
      '"my ""parcel"",\nis late"\r\nI was charged twice\r\n',
    ],
  ])(
    "takes a .csv of sentences with no heading for a text on each line: %j",
    async (texts, text = texts.join("\n")) => {
      const file = fileOf("new.csv", text);
      const predictions = await predicted(card, file);
      expect(await rowsOf(predictions)).toEqual([
        [texts[0], "delivery"],
        [texts[1], "billing"],
      ]);
      expect(predictions.notes).toEqual(["There is no heading “message”, so each line was read as a text."]);
      expect((await reasonsOf(card, file)).effects.map(({ name }) => name)).toContain("parcel");
    },
  );

  test("takes no other .csv for bare sentences", async () => {
    for (const text of [
      "Export of May\n\nMessage\nmy parcel is late\n",
      "id, message\n1, my parcel is late\n",
    ])
      expect(await predicted(card, fileOf("new.csv", text))).toMatchObject({ rows: 1 });
    await expect(predicted(card, fileOf("new.csv", "<html>\nNot found\n"))).rejects.toThrow(/web page/);
  });

  test("still takes a table, and refuses a file with other headings", async () => {
    const table = fileOf("pasted.csv", "team,Message\ndelivery,my parcel is late\nbilling,ЖЖЖ\n");
    expect(await predicted(card, table)).toMatchObject({
      rows: 2,
      score: { rows: 2 },
      notes: [expect.stringMatching(/no word in line 3/)],
    });
    expect((await reasonsOf(card, table)).effects.map(({ name }) => name).sort()).toEqual([
      "is",
      "late",
      "my",
      "parcel",
    ]);
    await expect(predicted(card, fileOf("more.csv", "id,body\n1,late\n"))).rejects.toThrow(/message/);
  });
});

describe("a model that was fitted in code", () => {
  const records = Array.from({ length: 200 }, (_, i) => ({
    a: Math.sin(i),
    b: Math.cos(i * i),
    big: Math.sin(i) + 0.3 * Math.sin(7 * i) > 0,
  }));
  const { X, y, schema } = readRecords(records, { target: "big" });
  const file = fileOf("more.csv", "a,b,big\n0.9,0,true\n-0.9,0,true\n0,0,false\n");

  test("gives booleans, and no answer where it is unsure", async () => {
    const card = await loaded(await SVC.fit(X, y, { schema, reject: 0.3 }));
    const predictions = await predicted(card, file);
    expect(await answersOf(predictions)).toEqual(["true", "false", ""]);
    expect(predictions).toMatchObject({
      score: { rows: 3, right: 1 },
      notes: [expect.stringMatching(/unsure to answer for line 4/)],
    });
    expect([predictions.preview.rows[2][1], card.notes[0]]).toEqual([
      "no answer",
      expect.stringContaining("30.0%"),
    ]);
    expect(await reasonsOf(card, file, 2)).toMatchObject({ answer: "no answer", sides: ["false", "true"] });
  });

  test("keeps its cut-off", async () => {
    const model = await SVC.fit(X, y, { schema, threshold: { recall: 0.99 } });
    const card = await loaded(model);
    expect(card.notes).toEqual(["Its cut-off was set for a recall of 99.0%."]);
    expect(await reasonsOf(card, file, 2)).toMatchObject({
      answer: String(model.predict([[0, 0]])[0]),
      cutoff: model.cutoffs[0],
    });
  });

  test("gives its intervals", async () => {
    const table = readRecords(records, { target: "b", ignore: ["big"] });
    const model = await SVR.fit(table.X, table.y, { schema: table.schema, coverage: 0.8 });
    const [names, first] = await rowsOf(await predicted(await loaded(model), file));
    expect(names.slice(3)).toEqual(["predicted b", "lowest b", "highest b"]);
    expect(first.slice(4).map(Number)).toEqual(model.predictInterval([[0.9]])[0]);
  });

  test("gives its tags", async () => {
    const texts = ["late parcel", "wrong bill", "late parcel wrong bill", "hello there", "thanks"];
    const card = await loaded(
      await LinearSVC.fit(texts, [["post"], ["money"], ["money", "post"], [], []], { C: 100 }),
    );
    const lines = fileOf("notes.txt", "late parcel, wrong bill\nhello there\nlate parcel");
    const predictions = await predicted(card, lines);
    expect(await answersOf(predictions)).toEqual(["money, post", "", "post"]);
    expect(predictions.preview.rows[1][1]).toBe("no tag");
    expect((await reasonsOf(card, lines, 2)).sides).toEqual(["not post", "post"]);
  });
});
