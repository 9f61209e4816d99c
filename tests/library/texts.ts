import { randomOf, range } from "./helpers.ts";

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
