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
