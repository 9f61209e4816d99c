export * from "./platform.ts";

/** An edge runtime has no threads, even where it imitates Node's modules. */
export const coreCount = (): number => 0;
/** Never called. It keeps the script of the workers out of the build. */
export const startThread = undefined;
