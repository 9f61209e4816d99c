import { sort, sum } from "d3-array";
import { explain, type Model } from "widemargin";
import { textColumnOf } from "../common/choices.ts";
import type { ModelCard } from "../common/types.ts";
import { FEWEST_ROWS } from "./dataset.ts";
import { backgroundFrom, type Matrix, pickRows, rowCount } from "./matrix.ts";
import { cellsIn, describeAnswer, type PredictRequest, readRequest } from "./predict.ts";

const MOST_REASONS = 10;

export type Reasons = Awaited<ReturnType<typeof reasons>>;

/** The rows to measure against, and what to call them. A saved model has no training rows, so others stand in. */
function backgroundOf(model: Model, card: ModelCard, X: Matrix): [source: string, rows?: Matrix] {
  if (textColumnOf(model.schema)) return ["an empty text"];
  if (card.background) return ["typical training rows", card.background];
  // A linear f depends on the background only through its mean.
  if (card.kernel === "linear" && model.fill) return ["the mean of the training rows", [model.fill]];
  if (rowCount(X) < FEWEST_ROWS && card.supportVectors > 0)
    return ["its support vectors", backgroundFrom(model.supportVectors)];
  return ["this file’s rows", backgroundFrom(X)];
}

/** The largest effects on one row's prediction. */
export async function reasons({ row, ...request }: PredictRequest & { row: number }) {
  const { model, input } = await readRequest(request);
  const { X, lines } = input;
  const [written, features] = [cellsIn(input, row), model.schema?.features ?? []];
  const cells = new Map(input.cells.places?.map((place, at) => [features[at]?.name, written[place].trim()]));
  const text = cells.get(textColumnOf(model.schema) ?? "");
  const [source, background] = backgroundOf(model, request.card, X);
  const given = text === undefined ? pickRows(X, [row]) : [text];
  const [{ base, effects, label, against }] = await explain(model, given, { background });
  const ranked = sort(effects, ({ effect }) => -Math.abs(effect)).filter(({ effect }) => effect !== 0);
  const title = (name: string) => {
    if (!model.schema) return `feature ${Number(name) + 1}`;
    const cell = text === undefined ? cells.get(name) : undefined;
    return cell === undefined ? name : `${name}: ${cell.replace(/^(.{30}).+/su, "$1…") || "a gap"}`;
  };
  const shown = ranked
    .slice(0, MOST_REASONS)
    .map(({ name, effect }) => ({ name: title(name), value: effect }));
  const rest = ranked.slice(MOST_REASONS);
  if (rest.length > 0) shown.push({ name: `${rest.length} more`, value: sum(rest, ({ effect }) => effect) });
  const classes = label === undefined ? "classes" in model && model.classes : [against, label];
  const tag =
    "classes" in model && against === undefined ? Math.max(model.classes.indexOf(label ?? NaN), 0) : 0;
  return {
    row,
    line: lines[row],
    answer: describeAnswer(model.predict(given)[0], model),
    text,
    isAmount: model.kind.endsWith("SVR"),
    source,
    base,
    total: base + sum(effects, ({ effect }) => effect),
    /** Where the answer changes, if that is not at 0. */
    cutoff: model.cutoffs?.[tag],
    effects: shown,
    /** What a negative and a positive effect speak for. */
    sides: classes
      ? classes.map((side) => (side === undefined ? `not ${label}` : describeAnswer(side, model)))
      : model.kind === "OneClassSVM"
        ? ["unusual", "ordinary"]
        : ["lower", "higher"],
  };
}
