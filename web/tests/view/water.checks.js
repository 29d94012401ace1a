// The water's checks (docs/viewer-water.md), on the default world's larger lake, two rivers and a beach.
import assert from "node:assert/strict";
import { check, correlation, luminance, mean, percentile, within } from "./checks.js";

const LAKE = [8400, 10300];
const RIVER = [8608, 11164];
const TORRENT = [3452, 4464];
const BEACH = [10350, 4640];
const BARE = "plants=0&rocks=0";
const NOON = `preset=Clear&hour=12&date=2026-06-21&${BARE}`;
/** A boat that has sailed due east for a while, and is about 10 m past the middle of the lake. */
const SAILING = `${NOON}&hull=${LAKE[0] - 30},${LAKE[1]},${LAKE}&seconds=20`;

const overhead = (place, height_m) => `mode=ortho&camera=${place},${height_m},0,-90`;

/** Runs in the page: the water's own shader with another `main`, over the last picture's pixels. */
async function runOverPixels({ body, later_s }) {
    const { stage, parts } = await window.thalweg;
    const water = parts.find((part) => part.swell);
    const { fragmentShader, uniforms } = water.above.material;
    const library = fragmentShader.slice(
        fragmentShader.indexOf("\n"),
        fragmentShader.lastIndexOf("void main()"),
    );
    const main = `void main() { vec3 drawn = positionBehind(uvHere).xyz; gl_FragColor = vec4(${body}); }`;
    const { alongRows, rows } = water.swell;
    const seconds = { value: uniforms.seconds.value + later_s };
    const pass = new alongRows.constructor([library, main], { ...uniforms, seconds });
    const { x: width, y: height } = stage.size;
    const target = new rows.constructor(width, height, { type: 1015 /* Float */ });
    const found = new Float32Array(4 * width * height);
    pass.draw(stage.renderer, target);
    stage.renderer.readRenderTargetPixels(target, 0, 0, width, height, found);
    target.dispose();
    return { width, found: [...found], origin: stage.origin.toArray() };
}

/** The four numbers of `body` for each pixel, by rows from the top. */
async function overPixels(view, body, later_s = 0) {
    const { width, found, origin } = await view.page.evaluate(runOverPixels, { body, later_s });
    assert.deepEqual(view.errors, []);
    const rows = [];
    for (let at = 0; at < found.length; at += 4 * width)
        rows.unshift(Array.from({ length: width }, (_, x) => found.slice(at + 4 * x, at + 4 * x + 4)));
    return { rows, origin };
}

/** Where each pixel's surface was drawn, from the depth that the frame left, in the runtime's own axes. */
async function drawnSurface(view) {
    const { rows, origin } = await overPixels(view, "drawn, 0.0");
    return rows.map((row) => row.map(([x, up, y]) => ({ x: x + origin[0], y: y + origin[2], up })));
}

/** Every so many of those pixels, with what the runtime says of their places. */
async function withFacts(view, rows, stride) {
    const found = [];
    for (const row of rows.filter((_, y) => y % stride === 0)) {
        for (const pixel of row.filter((_, x) => x % stride === 0))
            found.push({ ...pixel, ...(await view.ask(`query?x=${pixel.x}&y=${pixel.y}`)) });
    }
    return found;
}

/** How like the picture above a level horizon is the picture below it, upside down, within each row. */
function likeness(picture, from, to) {
    const [above, below] = [[], []];
    for (let off = Math.round(from * picture.height); off < to * picture.height; off++) {
        for (const [y, all] of [
            [picture.height / 2 - 1 - off, above],
            [picture.height / 2 + off, below],
        ]) {
            const row = Array.from({ length: picture.width }, (_, x) => luminance(picture.at(x, y)));
            const middle = mean(row);
            all.push(...row.map((value) => value - middle));
        }
    }
    return correlation(above, below);
}

check("water: drawn water agrees with the runtime's queries", { quick: true }, async (view, t) => {
    await view.show(`${NOON}&swell=0&size=96x96&${overhead(RIVER, 40)}`);
    const places = await withFacts(view, await drawnSurface(view), 4);
    const wet = places.filter(
        (place) => place.water_depth_m > 0.1 && place.water_level_m > place.ground_m + 0.1,
    );
    const dry = places.filter((place) => place.water_depth_m === 0 && place.ground_m > place.water_level_m);
    assert.ok(wet.length > 80 && dry.length > 80, `${wet.length} wet and ${dry.length} dry places`);
    const errors = wet.map((place) => Math.abs(place.up - place.water_level_m));
    within(t, "a river's level, 95th percentile of the error in m", percentile(errors, 0.95), 0, 0.06);
    within(t, "wet places drawn dry", wet.filter((place) => place.up < place.ground_m + 0.02).length, 0, 0);
    within(t, "dry places drawn wet", dry.filter((place) => place.up > place.ground_m + 0.15).length, 0, 0);
});

check(
    "water: a wake is the runtime's, a V with cross crests and no seam",
    { quick: true },
    async (view, t) => {
        const TEXEL_M = 0.25;
        const picture = await view.show(`${SAILING}&swell=0&size=192x128&${overhead(LAKE, 128 * TEXEL_M)}`);
        const rows = await drawnSurface(view);
        const [boat] = (await view.ask("state")).bodies;
        const [east, south] = boat.position_m;
        const clear = ({ x, y }) => Math.hypot(x - east, y - south) > 3;
        const places = (await withFacts(view, rows, 5)).filter(clear);
        const errors = places.map((place) => Math.abs(place.up - place.water_level_m - place.wave_m));
        within(
            t,
            "the waves' greatest height in m",
            Math.max(...places.map((place) => Math.abs(place.wave_m))),
            0.03,
            0.5,
        );
        within(
            t,
            "their drawn height, 99th percentile of the error in m",
            percentile(errors, 0.99),
            0,
            0.012,
        );

        // Kelvin's arms are where the waves fall away. Their edge is taken at a third of the height on them.
        const level = places[0].water_level_m;
        const angles = [];
        for (let x = 0; x + 16 < 192 && east - rows[0][x + 8].x > 12; x += 8) {
            const heights = rows.map((row) =>
                Math.hypot(...row.slice(x, x + 16).map(({ up }) => up - level)),
            );
            const tall = rows.filter((_, y) => heights[y] > Math.max(...heights) / 3);
            const half = (tall.at(-1)[x].y - tall[0][x].y) / 2;
            angles.push((Math.atan2(half, east + boat.radii_m[0] - rows[0][x + 8].x) * 180) / Math.PI);
        }
        within(t, "the half angle in degrees", mean(angles), 16.5, 22.5);

        const track = rows.find((row) => row[0].y >= south).filter(({ x }) => x < east - 4);
        const crests = track.filter(({ up }, x) => x > 0 && up > level && track[x - 1].up <= level);
        const wavelength = (crests.at(-1).x - crests[0].x) / (crests.length - 1);
        const expected = (2 * Math.PI * Math.hypot(...boat.velocity_m_s) ** 2) / 9.81;
        within(t, "cross crests' spacing over 2πU²/g", wavelength / expected, 0.88, 1.12);

        // The finest cascade ends 12.8 m west of the focus, give or take its slide, and the wake crosses that line.
        const step = (x) =>
            mean(rows.map((_, y) => Math.abs(luminance(picture.at(x, y)) - luminance(picture.at(x + 1, y)))));
        const steps = (from_m, to_m) =>
            rows[0].flatMap(({ x }, column) =>
                LAKE[0] - x >= from_m && LAKE[0] - x < to_m ? [step(column)] : [],
            );
        const beside = Math.max(...steps(7, 12), ...steps(14, 19));
        within(
            t,
            "the greatest step at the window's edge over that beside it",
            Math.max(...steps(12, 14)) / beside,
            0,
            1.3,
        );
    },
);

check("water: overcast water is grey, and darker than its sky", {}, async (view, t) => {
    const overcast = `preset=Overcast&hour=12&${BARE}&size=160x90`;
    const calm = await view.show(`${overcast}&swell=0&camera=12500,2500,3,45,0`);
    const rough = await view.show(`${overcast}&resume&camera=12500,2500,3,45,0`);
    const sky = luminance(calm.mean([0, 0.3, 1, 0.48]));
    const [glassy, ruffled] = [calm, rough].map((picture) => picture.mean([0, 0.53, 1, 0.6]));
    t.diagnostic(
        `sky ${Math.round(sky)}, calm ${glassy.map(Math.round)}, in the wind ${ruffled.map(Math.round)}`,
    );
    within(t, "calm water at 2° to 6° over the sky, in DN", luminance(glassy) / sky, 0.82, 0.97);
    within(t, "ruffled water over the sky", luminance(ruffled) / sky, 0.55, luminance(glassy) / sky);
    within(t, "its blue over its red", ruffled[2] / ruffled[0], 0.97, 1.12);
});

check("water: a calm lake mirrors cumulus and mountains", {}, async (view, t) => {
    const level = `preset=PartlyCloudy&hour=10&${BARE}&swell=0&size=160x120&camera=${LAKE},0.6,340,0,60`;
    const mirrored = await view.show(level);
    const skyAlone = await view.show(`${level}&resume&mirror=0`);
    within(t, "clouds, correlation with their image", likeness(mirrored, 0.2, 0.4), 0.6, 1);
    within(t, "mountains, correlation with their image", likeness(mirrored, 0.01, 0.12), 0.8, 1);
    within(t, "the same with mirror=0", likeness(skyAlone, 0.01, 0.12), -1, 0.5);
});

check("water: a shore does not shimmer", {}, async (view, t) => {
    const from = (east_m) => `${NOON}&size=160x90&camera=${BEACH[0] + east_m},${BEACH[1]},25,230,-14`;
    const before = await view.show(from(0));
    const after = await view.show(`${from(0.01)}&resume`);
    const dry = await view.show(`${from(0)}&resume&water=0`);
    within(t, "the share of the picture that is water", before.differs(dry, 8), 0.2, 0.8);
    within(
        t,
        "the share that changes by over 8 DN when the eye moves 1 cm",
        after.differs(before, 8),
        0,
        0.01,
    );
});

check("water: a river's ripples move with the runtime's current", {}, async (view, t) => {
    const [PIXEL_M, LATER_S] = [0.02, 0.2];
    await view.show(`${NOON}&seconds=0.7&size=96x96&${overhead(RIVER, 96 * PIXEL_M)}`);
    // The tiles stand still meanwhile, so only the current moves the pattern.
    const slopes = `0.0);
        Pool pool = poolAt(drawn.xz);
        Ripples ripples = Ripples(vec2(0.0), 0.0, 0.0, 0.0, 0.0);
        weighBands(drawn.xz, 0.0, 1.0, 0.0);
        addRipples(drawn.xz, currentAt(pool, drawn.xz), footprintAt(rayAt(uvHere), 0.0), ripples);
        gl_FragColor = vec4(ripples.slope, 0.0, 0.0`;
    const [now, later] = [await overPixels(view, slopes), await overPixels(view, slopes, LATER_S)];
    const middle = ({ rows }, east, south) =>
        rows
            .slice(28 + south, 68 + south)
            .flatMap((row) => row.slice(28 + east, 68 + east).map(([slope]) => slope));
    let best = { fit: -1 };
    for (let south = -26; south <= 26; south++) {
        for (let east = -26; east <= 26; east++) {
            const fit = correlation(middle(now, 0, 0), middle(later, east, south));
            if (fit > best.fit) best = { fit, drawn: [east, south].map((off) => (off * PIXEL_M) / LATER_S) };
        }
    }
    const { current_m_s } = await view.ask(`query?x=${RIVER[0]}&y=${RIVER[1]}`);
    within(t, "the current in m/s", Math.hypot(...current_m_s), 0.25, 2.6);
    within(
        t,
        "the ripples' error in m/s",
        Math.hypot(...best.drawn.map((v, k) => v - current_m_s[k])),
        0,
        0.15,
    );
});

check("water: rain rings the water, and a flood raises it", {}, async (view, t) => {
    const close = `hour=12&${BARE}&swell=0&particles=0&size=128x96&camera=${LAKE},1,0,-30,30`;
    const grain = (picture) => {
        const values = picture.pixels().map(luminance);
        return (
            values.filter((value, k) => k % 128 > 0 && Math.abs(value - values[k - 1]) > 4).length /
            values.length
        );
    };
    within(
        t,
        "the share of rippled pixels under Overcast",
        grain(await view.show(`preset=Overcast&${close}`)),
        0,
        0.002,
    );
    within(t, "and in Rain", grain(await view.show(`preset=Rain&${close}`)), 0.02, 0.6);

    await view.ask(`scene?${NOON}&x=${TORRENT[0]}&y=${TORRENT[1]}&z=0`, "POST");
    const { water_level_m: usual } = await view.ask(`query?x=${TORRENT[0]}&y=${TORRENT[1]}`);
    await view.show(`${NOON}&soak=12,Thunderstorm&swell=0&size=96x96&${overhead(TORRENT, 40)}`);
    const { water_level_m: risen } = await view.ask(`query?x=${TORRENT[0]}&y=${TORRENT[1]}`);
    within(t, "the river's rise in m", risen - usual, 0.15, 5);
    const places = await withFacts(view, await drawnSurface(view), 4);
    const wet = places.filter(
        (place) => place.water_depth_m > 0.1 && place.water_level_m > place.ground_m + 0.1,
    );
    const errors = wet.map((place) => Math.abs(place.up - place.water_level_m));
    within(t, "its level, 90th percentile of the error in m", percentile(errors, 0.9), 0, 0.15);
});

check("water: under water the sky shows in a cone, and the rest is murk", {}, async (view, t) => {
    const picture = await view.show(`${NOON}&swell=0&size=120x120&camera=${LAKE},-1.5,0,90,130`);
    const edge = 1 + picture.pixels([0.5, 0.5, 1, 0.51]).findLastIndex(([, green, blue]) => blue > green + 8);
    const angle = (Math.atan((edge / 60) * Math.tan((65 * Math.PI) / 180)) * 180) / Math.PI;
    within(t, "the cone's half angle in degrees", angle, 46.5, 50.5);
    const [red, green] = picture.mean([0, 0, 0.1, 0.1]);
    within(t, "the murk's red over its green", red / green, 0, 0.7);
});
