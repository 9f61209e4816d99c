import { clamp, type Extent, type Position, type Range } from "./plane.ts";

/** Maps the data's units to CSS pixels of the plot, and back. */
export class Frame implements Extent {
  /** What is visible, which is at least the extent asked for. */
  readonly x: Range;
  readonly y: Range;
  /** Pixels per unit. */
  readonly xScale: number;
  readonly yScale: number;

  /** Distances and right angles look true only with `equalScales`. */
  constructor(
    readonly width: number,
    readonly height: number,
    extent: Extent,
    equalScales: boolean,
  ) {
    const xScale = width / (extent.x[1] - extent.x[0]);
    const yScale = height / (extent.y[1] - extent.y[0]);
    this.xScale = equalScales ? Math.min(xScale, yScale) : xScale;
    this.yScale = equalScales ? this.xScale : yScale;
    const around = ([low, high]: Range, span: number): Range => [
      (low + high - span) / 2,
      (low + high + span) / 2,
    ];
    this.x = around(extent.x, width / this.xScale);
    this.y = around(extent.y, height / this.yScale);
  }

  get centre(): Position {
    return this.toData(this.width / 2, this.height / 2);
  }

  left(x: number): number {
    return (x - this.x[0]) * this.xScale;
  }

  top(y: number): number {
    return (this.y[1] - y) * this.yScale;
  }

  toPixels({ x, y }: Position): [left: number, top: number] {
    return [this.left(x), this.top(y)];
  }

  toData(left: number, top: number): Position {
    return { x: this.x[0] + left / this.xScale, y: this.y[1] - top / this.yScale };
  }

  /** The x and y of places `cell` pixels apart, row by row. The first is `offset` cells from the corner. */
  grid(columns: number, rows: number, cell: number, offset: number): Float64Array {
    const data = new Float64Array(2 * columns * rows);
    for (let k = 0; k < columns * rows; k++) {
      const { x, y } = this.toData(
        ((k % columns) + offset) * cell,
        (Math.floor(k / columns) + offset) * cell,
      );
      data[2 * k] = x;
      data[2 * k + 1] = y;
    }
    return data;
  }

  contains({ x, y }: Position): boolean {
    return x >= this.x[0] && x <= this.x[1] && y >= this.y[0] && y <= this.y[1];
  }

  /** The nearest place inside the plot, with no more decimals than a pixel can show. */
  place(left: number, top: number): Position {
    const inside = (pixel: number, size: number) => clamp(pixel, 4, size - 4);
    const { x, y } = this.toData(inside(left, this.width), inside(top, this.height));
    return { x: round(x, this.xScale), y: round(y, this.yScale) };
  }
}

function round(value: number, pixelsPerUnit: number): number {
  const decimals = clamp(Math.ceil(Math.log10(pixelsPerUnit / 2)), 0, 100);
  return Number(value.toFixed(decimals)) + 0;
}
