/** Safari reads the file some time after the click. */
const KEEP_MS = 60_000;

export function download({ name, blob }: { readonly name: string; readonly blob: Blob }): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

/** Whether it reached the clipboard. A page on plain HTTP has none, and a frame from another site needs its tag's leave. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
