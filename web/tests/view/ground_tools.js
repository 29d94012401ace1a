// For the ground's checks: finds places by what lies there, and reads what the ground's shaders give.

const PLACES = {
    meadow: (land) => land.turf - land.canopy - 4 * land.slope - Math.abs(land.dryness - 0.25),
    cliff: (land) => land.rock - land.snow + Math.min(land.south, 1.3) - Number(land.hardness > 0.64),
    scree: (land) => land.scree - land.snow + 0.5 * Math.min(land.south, 0.6),
    sand: (land) => land.sand - 2 * land.slope + Math.min(land.height, 10) / 20,
};

/** `{x, y, uphill}` of a meadow, of a bedded cliff or scree that face south, or of sand. */
export async function findPlace({ studio, ask }, kind) {
    const score = PLACES[kind];
    const world = await ask("facts");
    const tiles = (studio.groundTiles ??= new Map());
    const search = async (level, x, y, margin) => {
        const query = `level=${level}&x=${x}&y=${y}`;
        if (!tiles.has(query))
            tiles.set(query, await (await studio.fetch(`/view/api/ground/tile?${query}`)).arrayBuffer());
        const heights = new Float32Array(tiles.get(query), 4 * 193, 2 * 128 * 128);
        const planes = new Uint8Array(tiles.get(query), 4 * 193 + heights.byteLength);
        const cell = 2 ** level;
        const rise = (at, way) => (heights[2 * (at + way)] - heights[2 * (at - way)]) / (2 * cell);
        const scores = Float32Array.from({ length: 128 * 128 }, (_, at) => {
            const plane = (k) => [0, 1, 2, 3].map((c) => planes[4 * (k * 128 * 128 + at) + c] / 255);
            const [[rock, scree, sand, snow], [soil, dryness, , canopy]] = [plane(1), plane(2)];
            const turf = 1 - rock - scree - sand - snow - soil;
            const slope = Math.hypot(rise(at, 1), rise(at, 128));
            const [south, hardness] = [-rise(at, 128), plane(3)[3]];
            const land = { rock, scree, sand, snow, turf, dryness, canopy, slope, south, hardness };
            return plane(0)[3] > 0 ? -9 : score({ ...land, height: heights[2 * at] });
        });
        let best = { sum: -Infinity };
        for (let j = margin + 1; j < 127 - margin; j++) {
            for (let i = margin + 1; i < 127 - margin; i++) {
                const [east, south] = [(128 * x + i) * cell, (128 * y + j) * cell];
                if (east > world.width_m - 500 || south > world.height_m - 500) continue;
                let sum = 0;
                for (let k = 0; k < 9; k++)
                    sum += scores[128 * (j + margin * (Math.floor(k / 3) - 1)) + i + margin * ((k % 3) - 1)];
                const uphill = (Math.atan2(rise(128 * j + i, 1), -rise(128 * j + i, 128)) * 180) / Math.PI;
                if (sum > best.sum) best = { sum, x: east, y: south, uphill: Math.round(uphill) };
            }
        }
        return best;
    };
    const level = Math.ceil(Math.log2(Math.max(world.width_m, world.height_m) / 512));
    let best = { sum: -Infinity };
    for (let k = 0; k < 16; k++) {
        const found = await search(level, k % 4, k >> 2, 1);
        if (found.sum > best.sum) best = found;
    }
    return search(1, best.x >> 8, best.y >> 8, 5);
}
