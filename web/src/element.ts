/** Importing it defines the `<wide-margin>` tag. @module widemargin/element */
import "./element/wide-margin.ts";
import type { WideMarginElement } from "./element/types.ts";

export type { FigurePoint, WideMarginEventMap } from "./element/types.ts";
export type { WideMarginElement };

declare global {
  interface HTMLElementTagNameMap {
    "wide-margin": WideMarginElement;
  }
}
