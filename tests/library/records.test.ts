import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LinearSVR, loadModel, SVC, SVR } from "widemargin";
import { readCsv, readRecords } from "widemargin/data";
import { loadModel as loadLight } from "widemargin/predict";
import { expectClose, expectError, range } from "./helpers.ts";

const orderAt = (row) => ({
  amount: `$${(row * 37) % 900}.50`,
  share: `${row % 90}%`,
  mass: (row * 13) % 50,
  sold: `${13 + (row % 15)}/${1 + (row % 12)}/2023`,
  lap: `${1 + (row % 20)}:${10 + (row % 50)}`,
  site: ["north", "south", "east"][row % 3],
  gift: row % 4 === 0,
  note: `the parcel ${["was late again", "came on time", "never came at all"][row % 3]} w${row}`,
  days: (row % 7) + (row % 3),
});
const table = readRecords(range(120).map(orderAt), { target: "days", gaps: [-999] });
const modelOf = (estimator) => estimator.fit(table.X, table.y, { schema: table.schema, scaling: "range" });

const anyOrder = fc.record(
  {
    amount: fc.constantFrom(12.5, "$1,204.50", "7", " 3.25 ", "(4)", null, "N/A", -999),
    share: fc.constantFrom("15%", 0.2, "", "7.5 %"),
    mass: fc.constantFrom(3, "1e1", "2,5", true, NaN, undefined),
    sold: fc.constantFrom(
      "02/03/2023",
      "2023-05-06",
      "25 Mar 2030",
      new Date(Date.UTC(2023, 6, 1)),
      "12/25/2023",
      "9999-12-31",
      null,
    ),
    lap: fc.constantFrom("3:30", "18:05", null),
    site: fc.constantFrom("north", "SOUTH ", "west", null, 4),
    gift: fc.constantFrom(true, "FALSE", null),
    note: fc.constantFrom("LATE parcel", "caf\uFFFD", "", "NA", null),
  },
  { requiredKeys: ["site"], noNullPrototype: true },
);

test.each([SVR, LinearSVR])(
  "a record is read by a model of $name as readRecords reads it",
  async (estimator) => {
    const model = await modelOf(estimator);
    const light = await loadLight(model.toBytes());
    const holds = async (records) => {
      const expected = records.flatMap((record) =>
        model.predict(readRecords([record], { schema: model.schema }).X),
      );
      expect([model.predict(records), light.predict(records), await model.predictAsync(records)]).toEqual([
        expected,
        expected,
        expected,
      ]);
    };
    await fc.assert(fc.asyncProperty(fc.array(anyOrder, { minLength: 1, maxLength: 4 }), holds), {
      seed: 1,
      numRuns: 150,
    });
  },
);

test("a record's members are found in any order and letter case, and are copied at once", async () => {
  const model = await modelOf(SVR);
  const respelt = Object.fromEntries(
    Object.entries(orderAt(5))
      .map(([name, value]) => [name.toUpperCase(), value])
      .reverse(),
  );
  const [expected] = model.predict([orderAt(5)]);
  const answers = model.predictAsync([{ ...orderAt(5), id: [1] }, respelt]);
  respelt.SITE = "north";
  expect(await answers).toEqual([expected, expected]);
});

test("a record that cannot be read is refused with its row and column", async () => {
  const model = await modelOf(SVR);
  const refuses = (change, message) =>
    expectError(
      () => model.predict([orderAt(0), { ...orderAt(1), ...change }]),
      { code: "invalid-data", row: 1 },
      message,
    );
  await refuses({ mass: "12o" }, /"mass": "12o" is not a number/);
  await refuses({ amount: "€5" }, /"amount"/);
  await refuses({ sold: "soon" }, /not a date/);
  await refuses({ site: ["north"] }, /an array as "site"/);
  await expectError(() => model.predict([orderAt(0), [1]]), { row: 1 }, /plain object/);
  const { site, ...others } = orderAt(0);
  await expectError(
    () => model.predict([{ ...others, sight: site }]),
    { code: "invalid-data" },
    /"site".*"sight"/,
  );
  await expectError(
    async () => (await SVR.fit([[0], [1]], [0, 1])).predict([{ a: 1 }]),
    { code: "invalid-data" },
    /readRecords/,
  );
});

test("what training left open is never guessed", async () => {
  const { X, y, schema } = readCsv("mass;sold;kind\n1,5;2024-01-05;a\n2,5;2024-02-05;a\n7,5;2024-03-05;b\n");
  const model = await SVC.fit(X, y, { schema });
  expect(model.decisionFunction([{ mass: "2,5", sold: "13/02/2024" }])).toEqual(
    model.decisionFunction([{ mass: 2.5, sold: "2024-02-13" }]),
  );
  await expectError(() => model.predict([{ mass: "1.234", sold: null }]), { row: 0 }, /two ways/);
  await expectError(() => model.predict([{ mass: 1, sold: "01/02/2024" }]), { row: 0 }, /two ways/);
});

test("a target of booleans stays so, and one of text stays text", async () => {
  const records = range(20).map((row) => ({ amount: row, fraud: row === 3 ? null : row > 9 }));
  const { X, y, schema } = readRecords(records);
  const model = await loadModel((await SVC.fit(X, y, { schema })).toBytes());
  expect(model.predict([{ amount: 1 }, { amount: 18 }])).toEqual([false, true]);
  const later = readCsv("amount,fraud\n1,FALSE\n18,TRUE\n5,\n", { schema: model.schema });
  expect([later.y, model.score(later.X, later.y)]).toEqual([[false, true, NaN], 1]);
  expect(readCsv("amount,fraud\n1,FALSE\n18,TRUE\n").y).toEqual(["false", "true"]);
  expect(
    readRecords([
      { amount: 1, fraud: "false" },
      { amount: 2, fraud: "true" },
    ]).y,
  ).toEqual(["false", "true"]);
});

/** As version 0.2 wrote them, with what they made of some records. Never write these again. */
const SAVED = JSON.parse(readFileSync(new URL("fixtures/models-v2.json", import.meta.url), "utf8"));

test.each(Object.entries(SAVED))(
  "the version 2 file of %s reads records as it did",
  async (_, { file, records, X, predictions, values }) => {
    const model = await loadModel(file);
    expect(model.toJSON()).toEqual({ ...file, version: 3 });
    const read = readRecords(records, { schema: model.schema }).X;
    expect(
      JSON.parse(JSON.stringify(read, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value))),
    ).toEqual(X);
    for (const one of [model, await loadLight(model.toBytes())]) {
      expect(one.predict(records)).toEqual(predictions);
      expectClose(one.classScores(records).flat(), values, 1e-4);
    }
  },
);

const people = range(40).map((age) => ({ age, "# of pets": (age * age) % 5, old: age > 20 }));
async function fitPeople() {
  const { X, y, schema } = readRecords(people, { target: "old" });
  return SVC.fit(X, y, { schema, scaling: "standard" });
}

test("a name may start with #, and one that lost it in an earlier release is still found", async () => {
  const model = await fitPeople();
  expect(model.predict(people)).toEqual(people.map(({ old }) => old));
  const file = "items,# items,y\n1,20,a\n3,40,b\n";
  const { X, schema, featureNames } = readCsv(file);
  expect(featureNames).toEqual(["items", "# items"]);
  const earlier = JSON.parse(JSON.stringify(schema).replaceAll("# items", "items (2)"));
  for (const each of [schema, earlier]) expect(readCsv(file, { schema: each }).X).toEqual(X);
  for (const target of ["of pets", "# of pets"])
    for (const text of ["a,# of pets\n1,2\n3,4\n", "# of pets,a\n2,1\n4,3\n"])
      expect(readCsv(text, { target }).y).toEqual([2, 4]);
});

test("a misspelt member is refused in any batch, and one that stands beside the right one is not", async () => {
  const model = await fitPeople();
  const { age, ...ageless } = people[35];
  await expectError(() => model.predict([people[0], { ...ageless, agee: age }]), { row: 1 }, /"age".*"agee"/);
  expect(model.predict([people[0], ageless].map((person, id) => ({ ...person, id })))).toHaveLength(2);
});

test("a member that a record's class gives it is read", async () => {
  const model = await fitPeople();
  class Person {
    "# of pets" = 0;
    get age() {
      return 35;
    }
  }
  const wanted = model.decisionFunction([people[35]]);
  expect(model.decisionFunction([new Person()])).toEqual(wanted);
  expect(model.decisionFunction(readRecords([new Person()], { schema: model.schema }).X)).toEqual(wanted);
});
