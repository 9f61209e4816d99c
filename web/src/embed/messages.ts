/** What a framed figure and the page round it can say to each other. docs/embedding.md lists the messages. */
import { SvmError } from "widemargin";
import type { WideMargin } from "../element/wide-margin.ts";
import type { Failure, Fit } from "../fit/fit.ts";
import { checkPoints } from "../geometry/points.ts";
import type { Attributes } from "../settings/attributes.ts";
import { formatPoints } from "../settings/points.ts";

const PREFIX = "widemargin:";

/** The parent chose what the frame shows, and the frame reads only work that was typed under that parent. */
const post = (type: string, fields: object) => parent.postMessage({ type: PREFIX + type, ...fields }, "*");

function describeFit(fit: Fit) {
  const single = fit.task === "multi-class" ? undefined : fit.model;
  return {
    points: fit.points,
    support: fit.model.support,
    width: fit.task === "two-class" ? fit.model.width : null,
    coef: single && fit.settings.kernel === "linear" ? [...single.coef] : null,
    intercept: single?.intercept ?? null,
    model: fit.model.toJSON(),
  };
}

const describeFailure = ({ points, error }: Failure) => ({
  points,
  code: error instanceof SvmError ? error.code : null,
  message: error instanceof Error ? error.message : String(error),
});

/** Values as they would stand in a tag. Throws a `RangeError` that names the fault. */
function textsOf(attributes: unknown): Record<string, string | null> {
  if (typeof attributes !== "object" || attributes === null || Array.isArray(attributes)) {
    throw new RangeError('it needs “attributes”, an object such as { kernel: "rbf" }');
  }
  const textOf = (name: string, value: unknown) => {
    if (value === null || value === undefined) return null;
    if (!Array.isArray(value)) return String(value);
    return name === "points" ? formatPoints(checkPoints(value)) : value.join(" ");
  };
  return Object.fromEntries(Object.entries(attributes).map(([name, value]) => [name, textOf(name, value)]));
}

export function talkToParent(element: WideMargin): void {
  const { figure } = element;
  const tellState = () => post("state", { attributes: element.state });
  const tellOutcome = () => {
    if (figure.fit) post("fit", describeFit(figure.fit));
    if (figure.failure) post("fiterror", describeFailure(figure.failure));
  };

  /** Returns a sentence for each fault. */
  function obey(command: string, attributes: unknown): readonly string[] {
    if (command === "set") return element.configure(textsOf(attributes));
    if (command === "load") {
      const present = Object.entries(textsOf(attributes)).filter(([, text]) => text !== null);
      return element.load(Object.fromEntries(present) as Attributes);
    }
    if (command !== "get")
      throw new RangeError(`the commands are ${PREFIX}set, ${PREFIX}load and ${PREFIX}get`);
    tellState();
    if (!figure.busy) tellOutcome();
    return [];
  }

  element.addEventListener("settingschange", tellState);
  element.addEventListener("check", (event) => post("check", (event as CustomEvent).detail));
  element.addEventListener("fit", tellOutcome);
  element.addEventListener("fiterror", tellOutcome);
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || typeof data?.type !== "string" || !data.type.startsWith(PREFIX)) return;
    try {
      const problems = obey(data.type.slice(PREFIX.length), data.attributes);
      if (problems.length > 0) post("invalid", { problems });
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      post("invalid", { problems: [`Ignored ${data.type}: ${error.message}.`] });
    }
  });
}
