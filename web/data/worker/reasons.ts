import { sort, sum } from "d3-array";
import { explain, type Model } from "widemargin";
import { textColumnOf } from "../common/choices.ts";
import type { ModelCard } from "../common/types.ts";
import { FEWEST_ROWS } from "./dataset.ts";
import { backgroundFrom, type Matrix, pickRows, rowCount } from "./matrix.ts";
import { describeAnswer, type PredictRequest, readRequest } from "./predict.ts";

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
  const { X, cellOf } = input;
  const textColumn = textColumnOf(model.schema);
  const text = textColumn === undefined ? undefined : cellOf?.(row, textColumn);
  const [source, background] = backgroundOf(model, request.card, X);
  const given = text === undefined ? pickRows(X, [row]) : [text];
  const [{ base, effects, label, against }] = await explain(model, given, { background });
  const named = effects.map(({ name, effect }) => ({
    name,
    value: effect,
  }));
  const ranked = sort(named, ({ value }) => -Math.abs(value)).filter(({ value }) => value !== 0);
  const title = (name: string) => {
    const cell =
      textColumn === undefined
        ? cellOf?.(row, name)
            ?.trim()
            .replace(/^(.{30}).+/su, "$1…")
        : undefined;
    return model.schema
      ? `${name}${cell === undefined ? "" : `: ${cell || "a gap"}`}`
      : `feature ${Number(name) + 1}`;
  };
  const shown = ranked.slice(0, MOST_REASONS).map(({ name, value }) => ({ name: title(name), value }));
  const rest = ranked.slice(MOST_REASONS);
  if (rest.length > 0) shown.push({ name: `${rest.length} more`, value: sum(rest, ({ value }) => value) });
  const classes = label === undefined ? "classes" in model && model.classes : [against, label];
  return {
    row,
    answer: describeAnswer(model.predict(given)[0], model),
    text,
    isAmount: model.kind.endsWith("SVR"),
    source,
    base,
    total: base + sum(named, ({ value }) => value),
    /** Where the answer changes, if that is not at 0. */
    cutoff:
      model.cutoffs?.[
        model.cutoffs.length > 1 && "classes" in model ? model.classes.findIndex((tag) => tag === label) : 0
      ],
    effects: shown,
    /** What a negative and a positive effect speak for. */
    sides: classes
      ? classes.map((side) => (side === undefined ? `not ${label}` : describeAnswer(side, model)))
      : model.kind === "OneClassSVM"
        ? ["unusual", "ordinary"]
        : ["lower", "higher"],
  };
}
