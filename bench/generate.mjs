// Seeded data for the benchmark. Each generator makes one row at a time, as [x, target].

/** Uniform and normal numbers from mulberry32. */
export function seeded(seed) {
  let state = seed;
  const uniform = () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
  const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal, below: (count) => Math.floor(uniform() * count) };
}

const vector = (length, make) => Array.from({ length }, (_, i) => make(i));

/** Three Gaussian clusters for each class, whose centres are about `apart` deviations from each other. */
export const clusters = (columns, classes, apart) => (random) => {
  const spread = apart / Math.sqrt(2 * columns);
  const centres = vector(3 * classes, () => vector(columns, () => spread * random.normal()));
  return () => {
    const cluster = random.below(centres.length);
    return [centres[cluster].map((centre) => centre + random.normal()), cluster % classes];
  };
};

/** Rows of another generator at unit length, as embeddings come. */
export const unitLength = (generator) => (random) => {
  const next = generator(random);
  return () => {
    const [x, target] = next();
    const length = Math.hypot(...x);
    return [x.map((value) => value / length), target];
  };
};

/** Rows of another generator as a table has them: measurements, whole-number ratings and yes/no columns by turns. */
export const mixed = (generator) => (random) => {
  const next = generator(random);
  return () => {
    const [x, target] = next();
    return [x.map((value, c) => [value, Math.round(value), Number(value > 0.5)][c % 3]), target];
  };
};

/** Columns in steps of an eighth that say little about the class, so most rows are support vectors and many repeat. */
export const coarse = (columns, signal) => (random) => () => {
  const x = vector(columns, () => Math.round(8 * random.normal()) / 8);
  return [x, Number(signal * Math.sin(2 * x[0]) + 0.2 * x[1] + random.normal() > 0.2)];
};

/** A 4 × 4 chessboard with blurred edges. */
export const chessboard = (blur) => (random) => () => {
  const x = vector(2, () => 4 * random.uniform());
  return [x.map((value) => value + blur * random.normal()), (Math.floor(x[0]) + Math.floor(x[1])) % 2];
};

/** Square pictures with 256 shades and a black ground. Each is a few noisy blobs, some of them its class's own. */
export const pictures = (side, classes) => (random) => {
  const blob = () => [side * random.uniform(), side * random.uniform()];
  const shapes = vector(classes, () => vector(3, blob));
  return () => {
    const label = random.below(classes);
    const shifted = shapes[label].map((centre) => centre.map((at) => at + (side / 10) * random.normal()));
    const blobs = [...shifted, blob(), blob()];
    const shade = (pixel) => {
      const [x, y] = [pixel % side, Math.floor(pixel / side)];
      const light = blobs.reduce(
        (most, [a, b]) => Math.max(most, 1 - ((x - a) ** 2 + (y - b) ** 2) / (1.5 * side)),
        0,
      );
      return Math.round(255 * light * (1 - 0.3 * random.uniform())) / 255;
    };
    return [vector(side * side, shade), label];
  };
};

/** Rows of another generator, with only `share` of those kept that are not of class 0. */
export const unequal = (generator, share) => (random) => {
  const next = generator(random);
  return () => {
    for (;;) {
      const row = next();
      if (row[1] === 0 || random.uniform() < share) return row;
    }
  };
};

/** Two sides of a plane, with noise. Column c is in units of `unit` to the power c mod 3. */
export const plane =
  (columns, noise, unit = 1) =>
  (random) => {
    const w = vector(columns, () => random.normal() / Math.sqrt(columns));
    return () => {
      const x = vector(columns, random.normal);
      const side = x.reduce((sum, value, c) => sum + value * w[c], noise * random.normal());
      return [x.map((value, c) => value * unit ** (c % 3)), Number(side > 0)];
    };
  };

/** Indicator columns for the answers to a survey, each with eight levels. */
export const survey = (questions) => (random) => {
  const effects = vector(8 * questions, random.normal);
  return () => {
    const x = effects.map(() => 0);
    for (let q = 0; q < questions; q++) x[8 * q + Math.floor(8 * random.uniform() ** 2)] = 1;
    const mean = effects.reduce(
      (sum, e, c) => sum + e * (Math.sqrt(((c % 8) + 1) / 8) - Math.sqrt((c % 8) / 8)),
      0,
    );
    return [x, Number(x.reduce((sum, value, c) => sum + value * effects[c], 2 * random.normal()) > mean)];
  };
};

/** Friedman's first regression problem (1991), divided by its deviation of about 5. */
export const friedman = (columns) => (random) => () => {
  const x = vector(columns, random.uniform);
  const f = 10 * Math.sin(Math.PI * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4];
  return [x, (f + random.normal()) / 5];
};

/** `rows` rows from a generator, flat. */
export function draw(next, rows) {
  const y = new Float64Array(rows);
  let data;
  for (let row = 0; row < rows; row++) {
    const [x, target] = next();
    data ??= new Float64Array(rows * x.length);
    data.set(x, row * x.length);
    y[row] = target;
  }
  return { data, columns: data.length / rows, y };
}

/** Documents as unit vectors of about 60 words with Zipf's frequencies, after the first `skip`. CSR. */
export function documents(rows, columns, { topics = 2, skip = 0, seed = 1 } = {}) {
  const random = seeded(seed);
  const leanings = vector(topics - 1, () => vector(columns, random.normal));
  const [indptr, indices, data, y] = [[0], [], [], []];
  for (let row = -skip; row < rows; row++) {
    const drawn = vector(80, () => Math.floor(columns ** random.uniform()) - 1);
    const words = [...new Set(drawn)].sort((a, b) => a - b);
    const weights = words.map((word) => Math.log(2 + word));
    const norm = Math.hypot(...weights);
    const pull = (leaning) =>
      words.reduce((sum, word, i) => sum + (leaning[word] * weights[i]) / norm, 0.3 * random.normal());
    const pulls = [0, ...leanings.map(pull)];
    if (row < 0) continue;
    indptr.push(indices.push(...words));
    data.push(...weights.map((weight) => weight / norm));
    y.push(pulls.indexOf(Math.max(...pulls)));
  }
  const arrays = {
    indptr: Float64Array.from(indptr),
    indices: Float64Array.from(indices),
    data: Float64Array.from(data),
  };
  return { ...arrays, columns, y: Float64Array.from(y) };
}
