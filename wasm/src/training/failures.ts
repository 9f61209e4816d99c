import { SvmError, show } from "../common/errors.ts";
import { PREDICTS } from "../common/kinds.ts";
import type { Failure } from "../engine/native.ts";
import { classPairs } from "../prediction/model-data.ts";
import type { Dataset } from "./estimator.ts";
import type { Settings } from "./settings.ts";

/** What would make the numbers smaller, out of what this fit can still change. */
function remedies({ estimator }: Dataset, { kernel, scaling, C }: Settings): string[] {
  return [
    !scaling && kernel !== "precomputed" && 'pass scaling: "standard"',
    kernel === "poly" && "lower gamma or degree",
    "C" in estimator.rules && (C < Infinity ? "lower C" : "use a finite C"),
    PREDICTS[estimator.kind] === "quantity" && "give y in larger units",
  ].filter((remedy) => remedy !== false);
}

const numerical = (what: string, cures: string[]): SvmError =>
  new SvmError("numerical", `${what}.`, { remedy: `To mend it, ${cures.join(", or ")}.` });

export function explainFailure(failure: Failure, dataset: Dataset, settings: Settings): SvmError {
  const { estimator, classes = [] } = dataset;
  const { nu, tol } = settings;
  switch (failure.code) {
    case "single-class":
      return new SvmError(
        failure.code,
        "A fold's training rows have fewer than the two classes that a classifier needs.",
        {
          remedy:
            "Use other folds. A class may have one row, lie in one group, or come after the first forward fold.",
        },
      );
    case "infeasible-nu": {
      const remedy = 'Lower nu, or pass classWeight: "balanced".';
      const reason = `nu is ${nu}, but classes of these sizes allow at most ${failure.limit}.`;
      return new SvmError(failure.code, reason, { remedy, limit: failure.limit });
    }
    case "not-separable": {
      const { witness, distance, limit } = failure;
      const [a, b] = classPairs(classes.length)[failure.pair].map((number) => show(classes[number]));
      const [what, remedy] =
        "C" in estimator.rules
          ? ["hard margin", "Use a finite C, or change"]
          : [`margin at nu = ${nu}`, limit ? `Raise nu to about ${limit}, or change` : "Use SVC, or change"];
      // Upwards, so that it is still true.
      const width = Number((1.05 * distance).toPrecision(2));
      const shown = width ? `it is thinner than ${width}` : "they overlap";
      const reason = `The classes ${a} and ${b} have no usable ${what}: under this kernel, ${shown}.`;
      return new SvmError(failure.code, reason, {
        remedy: `${remedy} the kernel.`,
        witness,
        distance,
        ...(limit && { limit }),
      });
    }
    case "overflow":
      return numerical("The numbers overflow double precision", [
        ...remedies(dataset, settings),
        "check X for extreme values",
      ]);
    case "unresolved":
      return numerical(`Double precision cannot resolve this problem to tol = ${tol}`, [
        ...remedies(dataset, settings),
        "raise tol",
      ]);
  }
}
