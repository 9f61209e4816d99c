/** For what the browser may refuse, and the pages can do without: storage and history in a sandboxed frame, or another site's window. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
