import type { WideMargin } from "../element/wide-margin.ts";
import {
  type Attributes,
  fromAttributes,
  type Reading,
  settingOf,
  toAttributes,
} from "../settings/attributes.ts";
import { fromFragment, MAX_LINK_LENGTH, toFragment } from "../settings/link.ts";
import { attempt } from "../site/sandbox.ts";

/** Safari refuses more than a hundred changes of address in ten seconds. */
const PAUSE_MS = 200;
const STORAGE_KEY = "widemargin:1";

const TOO_LONG = `These points do not fit in a link of ${MAX_LINK_LENGTH.toLocaleString("en")} characters, so the address leaves them out. This tab keeps them; to share them, embed the tag or save the page.`;

/** Frames of one site share their storage, so only a page of its own may use it. */
const storage = () => (parent === window ? attempt(() => sessionStorage) : undefined);
const storageKey = `${STORAGE_KEY}:${location.pathname}`;
/** Set when the page went before its address could catch up with the last edit. */
const staleKey = `${storageKey}:stale`;

const readStorage = () => attempt(() => fromAttributes(JSON.parse(storage()?.getItem(storageKey) ?? "")));

function reloadedTooSoon(): boolean {
  const stale = storage()?.getItem(staleKey);
  storage()?.removeItem(staleKey);
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return !!stale && navigation?.type === "reload";
}

function readAddress(): Reading | undefined {
  const kept: Attributes | undefined = history.state?.[STORAGE_KEY];
  if (kept) return fromAttributes(kept);
  if (location.hash.includes("=")) return fromFragment(location.hash);
  // A course site adds parameters of its own to a query, and those are no fault.
  const query = [...new URLSearchParams(location.search)].filter(([key]) => settingOf.has(key));
  return query.length > 0 ? fromFragment(String(new URLSearchParams(query))) : undefined;
}

function writeAddress({ figure }: WideMargin): void {
  const attributes = toAttributes(figure.settings);
  const fragment = toFragment(figure.settings);
  const shown = fragment ?? toFragment({ ...figure.settings, points: null });
  attempt(() => history.replaceState(fragment ? null : { [STORAGE_KEY]: attributes }, "", `#${shown}`));
  attempt(() => storage()?.setItem(storageKey, JSON.stringify(attributes)));
  if (figure.notices.has("link") === !fragment) return;
  if (fragment) figure.notices.delete("link");
  else figure.notices.set("link", TOO_LONG);
  figure.refresh();
}

/** Opens the state in the address, and keeps it there, so that a reload or a copied link loses nothing. */
export function followAddress(element: WideMargin): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let opened = element.settings;
  /** The address as it was last read or written. Any other is a link whose `hashchange` is still to come. */
  let known = location.hash;
  /** What this tab has kept stands in for an address that is bare or stale, and is then written into it. */
  const load = (addressed: Reading | undefined) => {
    const kept = addressed ? undefined : readStorage();
    const reading = addressed ?? kept;
    if (reading) element.figure.follow(reading);
    if (kept) writeAddress(element);
    opened = element.settings;
    known = location.hash;
  };
  const save = () => {
    clearTimeout(timer);
    timer = undefined;
    if (element.settings === opened || location.hash !== known) return;
    writeAddress(element);
    known = location.hash;
  };
  load(reloadedTooSoon() ? undefined : readAddress());
  addEventListener("hashchange", () => load(readAddress()));
  element.addEventListener("settingschange", () => {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  });
  addEventListener("pagehide", () => {
    if (!timer || element.settings === opened) return;
    save();
    attempt(() => storage()?.setItem(staleKey, "true"));
  });
}
