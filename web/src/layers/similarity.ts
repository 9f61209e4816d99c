import type { Fit } from "../fit/fit.ts";
import type { Layer } from "../plot/scene.ts";

/** Pixels between the places where the kernel is worked out. */
const CELL = 5;

/** The kernel between one point and every place on the plot. */
export const similarityLayer =
  ({ model, X }: Fit, index: number, largest: number): Layer =>
  ({ surface, frame, palette }) => {
    const [columns, rows] = [frame.width, frame.height].map((size) => Math.ceil(size / CELL));
    const places = frame.grid(columns, rows, CELL, 0.5);
    // A regression's rows hold x alone.
    const data = model.columns === 2 ? places : places.filter((_, k) => k % 2 === 0);
    const values = model.kernelMatrix({ data, columns: model.columns }, [X[index]]);
    surface.heat(
      { values, columns, largest },
      { cell: CELL, positive: palette.accent, negative: palette.edge, opacity: 0.4 },
    );
  };
