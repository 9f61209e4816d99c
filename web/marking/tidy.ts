// Takes back what mail, spreadsheets and prose do to an answer or a link.

/** Mail wraps its lines at about this many characters. */
const WRAPPED_LINE = /^.{60,80}$/;
/** A line that ends in the middle of an address or its settings, and a whole line that can only be more of them. */
const BROKEN_OFF = /(?:\/\/|[=&%+]|\d;)\S*$/;
const CARRIED_ON =
  /^(?!.*[\s:"])(?:.*(?:&\w+=|%[\dA-F]{2}|\d,.*;)|[^,;]*[\d=+][^,;]*$|[-.\d,]+,(?:[-.\d]+|[A-Z])$)/;

/** Puts the target of each link to a worksheet in place of the link. */
export const withTargets = (source: string) =>
  source.replace(
    /<a\s[^<>]*?href=["']+([^"'<>#]*#v=[^"'<>]*)[^<>]*>.{0,9999}?<\/a>/gis,
    (_, target) => `"${target}"`,
  );

/** Without a mail's quoting, encoding or line breaks inside links, and without HTML's escapes. */
export function unwrap(given: string): string {
  const joined = given.replace(/=\r?\n/g, "");
  const decoded = joined.includes("v=3D1") ? joined.replaceAll("=3D", "=") : given;
  const lines = decoded.split(/\r\n|\r|\n/);
  const bare = lines.map((line) => line.replace(/^\s*(?:> ?)+/, "").trimEnd());
  const runsOn = (k: number) =>
    WRAPPED_LINE.test(lines[k]) && BROKEN_OFF.test(bare[k]) && CARRIED_ON.test(bare[k + 1] ?? "");
  const text = bare.map((line, k) => (runsOn(k) ? line : `${line}\n`)).join("");
  return withTargets(text).replaceAll("&amp;", "&");
}

/** Without the punctuation of the sentence round it. A bracket stays if it closes one of its own. */
export const withoutStop = (settings: string) =>
  settings.replace(settings.includes("(") ? /[.,;:!’”]+$/ : /[.,;:!’”')\]]+$/, "");

/** A link's own settings. Unless it is `quoted`, a comma or a semicolon in its last setting may begin the next cell. */
export function linkIn(found: string, quoted: boolean): string {
  if (quoted) return found;
  const start = found.lastIndexOf("&") + 1;
  const [, name, value] = found.slice(start).match(/^([\w-]*=?)(.*)/) as RegExpMatchArray;
  const points = value.split(";").filter((point) => /^[^,]*\d,[^,]*\d/.test(point));
  // The last point has no more fields than the others.
  const fields = points.slice(0, -1).reduce((most, point) => Math.max(most, point.split(",").length), 3);
  const own =
    name === "points=" && points.length > 0
      ? points.map((point) => point.split(",").slice(0, fields)).join(";")
      : value.split(/[,;](?!\+)/)[0];
  return withoutStop(found.slice(0, start) + name + own);
}
