import { randomOf, range } from "./random.ts";

export const TOPICS = {
  billing: ["refund", "invoice", "charge", "payment"],
  delivery: ["parcel", "late", "courier", "tracking"],
  login: ["password", "reset", "locked", "account"],
};

/** Texts of filler words, with two words of each of up to `most` topics. A share `noise` of those is left out. */
export function tickets(rows, { most = 1, seed = 1, noise = 0, fillers = 3000 } = {}) {
  const random = randomOf(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const filler = () => `w${Math.floor(fillers ** random())}`;
  const tags = range(rows).map(() => [...new Set(range(most).map(() => pick(Object.keys(TOPICS))))].sort());
  const texts = tags.map((own) => {
    const words = own
      .flatMap((tag) => [pick(TOPICS[tag]), pick(TOPICS[tag])])
      .filter(() => random() >= noise);
    return [...words, ...range(12).map(filler)].join(" ");
  });
  return { texts, tags, y: tags.map(([first]) => first) };
}

/** Texts in which engines' own segmenters disagree, and the words of each. */
export const WORDS = [
  ["Pay at paypal.com, U.S. only", ["pay", "at", "paypal", "com", "u", "s", "only"]],
  ["end.Next", ["end", "next"]],
  ["Don’t 'quote' rock'n'roll", ["don't", "quote", "rock'n'roll"]],
  ["STRASSE Straße ΟΔΟΣ οδος İYİ", ["strasse", "οδοσ", "iyi"]],
  ["ﬁn Ｆｕｌｌ cafe\u0301 co\u00adop", ["fin", "full", "café", "coop"]],
  ["नमस्ते,दुनिया", ["नमस्ते", "दुनिया"]],
  ["很好,产品ok", ["很", "很好", "好", "产", "产品", "品", "ok"]],
  ["コーヒー", ["コ", "コー", "ー", "ーヒ", "ヒ", "ヒー"]],
  ["ดีมาก", ["ดี", "ดีม", "ม", "มา", "า", "าก", "ก"]],
  ["좋은 제품", ["좋은", "제품"]],
  ["❤ ❤️ ok👍🏽👍", ["❤", "ok", "👍"]],
  ["🇫🇷🇩🇪🇫🇷", ["🇫🇷", "🇩🇪"]],
  ["🏳️‍🌈 🏴󠁧󠁢󠁳󠁣󠁴󠁿", ["🏳\u200d🌈", "🏴󠁧󠁢󠁳󠁣󠁴󠁿"]],
  ["win £500 caf\uFFFD \ud83d x_y", ["win", "£", "500", "caf", "x", "y"]],
];
