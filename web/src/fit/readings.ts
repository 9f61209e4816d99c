// What a fit says of its points.
import type { Fit, TwoClassFit } from "./fit.ts";
import type { Row } from "./rows.ts";

/** The target t of a point: +1 for the second class, −1 for the first. */
export const targetOf = ({ y, model }: TwoClassFit, index: number) =>
  y[index] === model.classes[1] ? 1 : -1;

/** The solver puts a multiplier on its bound exactly; the allowance is for the last digit of C. */
export const isAtBound = (alpha: number, c: number) => alpha >= c * (1 - 1e-12);

/** Only for these does KKT give an equation, t·f = 1, and so a value of b. */
export const isFree = ({ alpha }: Row, c: number) => alpha > 0 && !isAtBound(alpha, c);

export const hasSlack = ({ role }: Row) => role === "inside" || role === "misclassified";

export const hasWidth = ({ summary }: Fit) => summary.width > 0;
