export const range = (count) => Array.from({ length: count }, (_, i) => i);

/** Uniform on [0, 1), the same for the same seed. */
export function randomOf(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Overlapping clouds, one for each class, and a noisy quantity to regress on. */
export function clouds(rows, { columns = 2, classes = 2, seed = 1, apart = 1.5 } = {}) {
  const random = randomOf(seed);
  const noise = () => 2 * (random() + random() + random() - 1.5);
  const y = range(rows).map((row) => row % classes);
  const X = y.map((label) =>
    range(columns).map((c) => noise() + apart * Math.cos((2 * Math.PI * label) / classes + c)),
  );
  return { X, y, values: X.map((x) => Math.sin(x[0]) + 0.3 * x.at(-1) + 0.2 * noise()) };
}
