import { version } from "../../../package.json";
import type { WideMargin } from "../element/wide-margin.ts";
import { asHomework } from "../homework/problem.ts";
import { toAttributes } from "../settings/attributes.ts";
import type { Settings } from "../settings/table.ts";
import type { Notation } from "../text/notation.ts";
import { scormPackage, sourceOf } from "./scorm.ts";

export interface SavedFile {
  readonly name: string;
  readonly blob: Blob;
}

export const SCRIPT = "widemargin.element.js";
/** Where the site keeps this version of the script, whatever later versions bring. */
export const PINNED_SCRIPT = `v${version}/${SCRIPT}`;

/** The single file has nothing beside it, so it keeps a copy of itself from before the page was filled in. */
const ownSource = document.documentElement.hasAttribute("data-standalone")
  ? document.documentElement.outerHTML
  : undefined;

export const isStandalone = ownSource !== undefined;

async function fetchSibling(name: string): Promise<Blob> {
  const response = await fetch(name).catch(() => undefined);
  if (response?.ok) return response.blob();
  const address = new URL(name, location.href);
  throw new Error(
    address.protocol === "file:"
      ? `a page opened from a folder may not read ${address}`
      : `${address} could not be loaded`,
  );
}

function fileName({ heading, sample, points }: Settings, extension: string): string {
  const words = heading.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
  const name = words?.join("-") ?? `widemargin-${points ? "figure" : sample}`;
  return `${[...name].slice(0, 60).join("")}.${extension}`;
}

export const scriptFile = async (): Promise<SavedFile> => ({
  name: SCRIPT,
  blob: await fetchSibling(SCRIPT),
});

const parsePage = (source: string) => new DOMParser().parseFromString(source, "text/html");

/** The whole playground, with the settings on its tag, where no limit on a link's length applies. */
async function playgroundOf(settings: Settings, untitled: string): Promise<Document> {
  const page = parsePage(ownSource ?? (await (await fetchSibling("widemargin.html")).text()));
  const figure = page.createElement("wide-margin");
  for (const [name, value] of Object.entries(toAttributes(settings))) figure.setAttribute(name, value);
  page.querySelector("wide-margin")?.replaceWith(figure);
  page.title = settings.heading.trim() || untitled;
  return page;
}

export async function pageFile(settings: Settings): Promise<SavedFile> {
  const blob = new Blob([sourceOf(await playgroundOf(settings, "widemargin"))], { type: "text/html" });
  return { name: fileName(settings, "html"), blob };
}

/** `settings` are the element's, as homework. */
export async function exercisePackage(element: WideMargin, settings: Settings): Promise<SavedFile> {
  await element.settled();
  asHomework(element.figure.fit);
  const page = await playgroundOf(settings, "Solve a support vector machine by hand");
  return { name: fileName(settings, "zip"), blob: scormPackage(page) };
}

export async function lessonPackage(notation: Notation): Promise<SavedFile> {
  const page = parsePage(await (await fetchSibling("widemargin.lesson.html")).text());
  page.documentElement.dataset.notation = notation;
  return { name: "widemargin-lesson.zip", blob: scormPackage(page) };
}

/** A picture of homework shows the problem, and none of the answers that were tried in it. */
async function pictureFile(
  element: WideMargin,
  extension: string,
  make: () => Blob | Promise<Blob>,
): Promise<SavedFile> {
  const { figure, settings } = element;
  if (settings.homework) figure.set({ multipliers: null, answers: null });
  try {
    await element.settled();
    return { name: fileName(settings, extension), blob: await make() };
  } finally {
    figure.set({ multipliers: settings.multipliers, answers: settings.answers });
  }
}

export const svgFile = (element: WideMargin) =>
  pictureFile(element, "svg", () => new Blob([element.toSvg()], { type: "image/svg+xml" }));

export const pngFile = (element: WideMargin, dpi: number) =>
  pictureFile(element, "png", () => element.toPng(dpi));
