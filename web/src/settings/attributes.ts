import type { Setting } from "./kinds.ts";
import { resolve, type SettingName, type Settings, settingNames, table } from "./table.ts";

/** Settings as text, under the names that tags and links use. */
export type Attributes = Readonly<Record<string, string>>;

export interface Reading {
  /** The good values. */
  readonly given: Partial<Settings>;
  /** A sentence for each bad one. */
  readonly notices: readonly string[];
}

export const attributeOf = (name: SettingName) =>
  name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
export const settingOf = new Map(settingNames.map((name) => [attributeOf(name), name]));

/** Those of a tag's attributes that are settings. */
export const attributesOn = ({ attributes }: Element): Attributes =>
  Object.fromEntries(
    Array.from(attributes, ({ name, value }) => [name, value]).filter(([name]) => settingOf.has(name)),
  );

const quote = (text: string) => `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;

export function fromAttributes(attributes: Attributes): Reading {
  const given: Record<string, unknown> = {};
  const notices: string[] = [];
  for (const [attribute, text] of Object.entries(attributes)) {
    const name = settingOf.get(attribute.toLowerCase());
    if (!name) {
      notices.push(`Ignored ${quote(attribute)}: there is no such setting.`);
      continue;
    }
    try {
      const value = table[name].parse(text);
      if (value !== undefined) given[name] = value;
      else notices.push(`Ignored ${attribute}=${quote(text)}: it must be ${table[name].allowed}.`);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      notices.push(`Ignored ${attribute}: ${error.message}.`);
    }
  }
  return { given, notices };
}

/** The fewest attributes that give these settings back. */
export function toAttributes(settings: Settings): Attributes {
  const { sample, homework } = settings;
  const usual = { ...resolve({ sample, homework }), sample: table.sample.default, homework: false };
  const attributes: Record<string, string> = {};
  for (const name of settingNames) {
    const setting: Setting<unknown> = table[name];
    if (settings[name] === null) continue;
    const text = setting.format(settings[name]);
    if (usual[name] === null || text !== setting.format(usual[name])) attributes[attributeOf(name)] = text;
  }
  return attributes;
}
