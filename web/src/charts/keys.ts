/** Whether a key belongs to the browser, as Alt and the left arrow do. */
export const isShortcut = (event: KeyboardEvent): boolean => event.altKey || event.ctrlKey || event.metaKey;
