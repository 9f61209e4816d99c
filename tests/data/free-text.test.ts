import { expect, test } from "vitest";
import { describeRecords, readRecords } from "widemargin/data";
import { errorOf } from "./helpers.ts";

const reviews = (texts) => texts.map((review, at) => ({ review, stars: at % 2 }));
const read = (texts, options?) => readRecords(reviews(texts), { freeText: ["review"], ...options });
const weights = ({ X, featureNames }, row) =>
  Object.fromEntries(
    [...X.indices.keys()]
      .slice(X.indptr[row], X.indptr[row + 1])
      .map((at) => [featureNames[X.indices[at]], X.data[at]]),
  );

test("a word weighs 1 + ln count times its smoothed idf, in a row of length 1", () => {
  const data = read(["Late, late parcel!", "Good parcel", ""]);
  const [late, parcel] = [(1 + Math.log(2)) * (1 + Math.log(4 / 2)), 1 + Math.log(4 / 3)];
  expect(data.featureNames).toEqual(["review: good", "review: late", "review: parcel"]);
  expect(weights(data, 0)).toEqual({
    "review: late": expect.closeTo(late / Math.hypot(late, parcel), 4),
    "review: parcel": expect.closeTo(parcel / Math.hypot(late, parcel), 4),
  });
  expect(weights(data, 2)).toEqual({});
});

test("words are found in any script, with emoji", () => {
  const [{ terms }] = read(["Don’t BUY—café 👎", "这个产品很好"]).schema.features;
  expect(terms).toEqual(expect.arrayContaining(["don't", "buy", "café", "👎", "产品"]));
});

test("the schema weighs a later text as the first was, and skips new words", () => {
  const first = read(["late parcel", "good parcel"]);
  const schema = JSON.parse(JSON.stringify(first.schema));
  expect(weights(readRecords([{ review: "PARCEL; again late" }], { schema }), 0)).toEqual(weights(first, 0));
});

test("held-out rows have no part in the schema", () => {
  const records = (last) => [
    { review: "late parcel", site: "a" },
    { review: "good parcel", site: "b" },
    last,
  ];
  const options = { freeText: ["review"], target: null };
  const { schema, X } = readRecords(records({ review: "late again", site: "c" }), {
    ...options,
    heldOut: [2],
  });
  expect(schema).toEqual(readRecords(records({}).slice(0, 2), options).schema);
  expect(X.indptr).toHaveLength(4);
});

test("numbers, gaps and categories stand beside the words", () => {
  const records = [
    { price: null, review: "late", site: "a" },
    { price: 2, review: "good", site: "b" },
  ];
  const data = readRecords(records, { freeText: ["review"], target: null });
  expect(weights(data, 0)).toEqual({ price: NaN, "review: late": 1, "site=a": 1 });
});

const letters = (i) => String.fromCharCode(97 + (i % 26), 97 + Math.floor(i / 26));

test.each([
  ["sentences", (i) => `The parcel ${letters(i)} was late`, "free-text"],
  ["Chinese sentences", (i) => `第${i}个产品的质量非常好`, "free-text"],
  ["people's names", (i) => `Brown, Mr. Owen H${letters(i)}`, "text"],
  [
    "a bank's entries",
    (i) => `${["CORNER SHOP", "CITY RAIL", "Gas Direct"][i % 3]} ${4400 + 7 * i} LEEDS`,
    "free-text",
  ],
  ["street addresses", (i) => `${10 + i} ${["High", "Mill", "Park", "Church"][i % 4]} Street`, "text"],
  ["numbered names", (i) => `Customer ${4400 + i}`, "text"],
  ["addresses of sites", (i) => `https://example.org/a/b/${letters(i)}`, "text"],
  ["a few long answers", (i) => `I neither agree nor disagree with part ${i % 5}`, "text"],
])("%s", (_, text, type) => {
  expect(describeRecords(reviews(Array.from({ length: 60 }, (_, i) => text(i)))).columns[0].type).toBe(type);
});

test("free text is not the default target, and freeText: false makes it categories", () => {
  const records = Array.from({ length: 30 }, (_, i) => ({
    spam: i % 2,
    text: `call me on ${letters(i)} today`,
  }));
  expect(readRecords(records).schema.target.name).toBe("spam");
  expect(readRecords(records, { target: "spam", freeText: false }).X).toHaveLength(30);
});

test("a wrong encoding is refused, but one damaged letter among sound ones is not", () => {
  expect(errorOf(() => read(["sch\uFFFDn", "gut"])).option).toBe("encoding");
  expect(read(["sch\uFFFDn", "schön", "böse"]).y).toHaveLength(3);
});
