/** Fractal noise that frays a brush's edge, so that a stroke leaves bays and spurs and no sausage. */

const SIDE = 256;
/** Lattice points along the tile in each octave. Each has this share of the strength of the one before. */
const OCTAVES = [4, 8, 16, 32, 64, 128];
const GAIN = 0.58;

/** Reads a square table that tiles, whose side is a power of two. */
function interpolate(table: Float32Array, side: number, x: number, y: number): number {
    const column = Math.floor(x);
    const row = Math.floor(y);
    const left = column & (side - 1);
    const right = (column + 1) & (side - 1);
    const top = (row & (side - 1)) * side;
    const bottom = ((row + 1) & (side - 1)) * side;
    const upper = table[top + left] + (table[top + right] - table[top + left]) * (x - column);
    const lower = table[bottom + left] + (table[bottom + right] - table[bottom + left]) * (x - column);
    return upper + (lower - upper) * (y - row);
}

function makeGrain(): Float32Array {
    const sum = new Float32Array(SIDE * SIDE);
    let state = 1; // Park and Miller's generator: the same drag always paints the same pixels.
    const random = () => (state = (state * 48271) % 2147483647) / 2 ** 30 - 1;
    OCTAVES.forEach((side, octave) => {
        const lattice = Float32Array.from({ length: side * side }, () => random() * GAIN ** octave);
        for (let i = 0; i < sum.length; i++)
            sum[i] += interpolate(
                lattice,
                side,
                ((i % SIDE) * side) / SIDE,
                (Math.floor(i / SIDE) * side) / SIDE,
            );
    });
    const mean = sum.reduce((total, value) => total + value) / sum.length;
    return sum.map((value) => Math.tanh(1.4 * (value - mean)));
}

const GRAIN = makeGrain();

/** From -1 to 1, with a mean of about 0. It repeats every 1 in x and in y. */
export const grainAt = (x: number, y: number) => interpolate(GRAIN, SIDE, x * SIDE, y * SIDE);

/** The most that it rises or falls along x, per unit of x. */
export const STEEPEST_GRAIN =
    SIDE *
    GRAIN.reduce(
        (most, value, i) => Math.max(most, Math.abs(value - GRAIN[(i + 1) % SIDE ? i + 1 : i + 1 - SIDE])),
        0,
    );
