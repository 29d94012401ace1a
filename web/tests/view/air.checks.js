// The sky, the clouds, the fog and what falls. docs/viewer-sky.md has the figures, and says why a band is not the
// specification's where it is not.
import assert from "node:assert/strict";
import { openView } from "../view_harness.js";
import { evening, frameLight, moment, overPlain, PLAIN, probe, skyAlone, walkSlab } from "./air_tools.js";
import { check, deviation, luminance, mean, within } from "./checks.js";
import { worldNamed } from "./worlds.js";

const SUMMER = "2025-06-21";
const MOONLESS = "date=2025-01-29&hour=0";
const FULL_MOON = "date=2025-01-13&hour=23";
const ZENITH = "30,0,90,20";
const UP = "vec3(0.0, 1.0, 0.0)";

const meanColour = (pixels) => [0, 1, 2].map((c) => mean(pixels.map((pixel) => pixel[c])));
const meanLight = async (view) => meanColour((await frameLight(view)).flat());
const apart = (one, other) => Math.max(...one.map((value, c) => Math.abs(value - other[c])));
const rowsOf = (picture) =>
    Array.from({ length: picture.height }, (_, y) =>
        picture.mean([0, y / picture.height, 1, (y + 1) / picture.height]),
    );
/** How far each pixel's luma lies above that of another picture. */
function changes(picture, from) {
    const before = from.pixels();
    return picture.pixels().map((pixel, i) => luminance(pixel) - luminance(before[i]));
}
const share = (values, test) => values.filter(test).length / values.length;

check("sky: twilight has the measured brightness and its colours", {}, async (view, t) => {
    // The zenith in cd/m², after Koomen et al. (1952), on whose measurements Hulburt (1953) rests.
    for (const [altitude, measured] of [
        [0, 161],
        [-3, 21.5],
        [-6, 0.646],
    ]) {
        const { when } = await evening(view, "2025-01-29", altitude);
        await skyAlone(view, `preset=Clear&clouds=0&${when}&size=16x16`, ZENITH);
        const zenith = luminance(await meanLight(view)) / (await moment(view)).exposure;
        within(t, `zenith / measured at ${altitude}°`, zenith / measured, 0.9, 1.1);
    }
    const { when, heading } = await evening(view, SUMMER, -2);
    const dusk = `preset=Clear&clouds=0&${when}&size=16x100`;
    const [red, green, blue] = (await skyAlone(view, dusk, `30,${heading},2.5,4`)).mean();
    assert.ok(red > green + 20 && green > blue + 20, `Toward the sun it is ${[red, green, blue]}`);
    const redness = rowsOf(await skyAlone(view, `${dusk}&resume`, `30,${heading + 180},15,30`)).map(
        ([r, , b]) => r / b,
    );
    const reddest = Math.max(...redness);
    within(t, "altitude of the pink band, degrees", 30 - 0.3 * redness.indexOf(reddest), 2, 15);
    within(
        t,
        "its R/B over that of Earth's shadow",
        reddest / Math.min(...redness.slice(redness.indexOf(reddest))),
        1.05,
        3,
    );
    within(t, "its R/B over that of the sky above", reddest / redness[0], 1.05, 3);
});

check("sky: the night is dark blue, its ground shows, and the moon brightens it", {}, async (view, t) => {
    await skyAlone(view, `preset=Clear&clouds=0&${MOONLESS}&size=16x16`, ZENITH);
    const [[red, green, blue]] = await probe(view, `return clearSky(${UP});`);
    within(t, "zenith R/G", red / green, 0.7, 0.86);
    within(t, "zenith B/G", blue / green, 1.1, 1.3);
    const dark = await overPlain(view, `preset=Clear&${MOONLESS}`, "30,0,0");
    const darkLight = luminance(await meanLight(view));
    within(t, "moonless frame, DN", luminance(dark.mean()), 14, 30);
    within(t, "its ground, DN", luminance(dark.mean([0, 0.6, 1, 1])), 8, 30);
    await overPlain(view, `preset=Clear&${FULL_MOON}`, "30,0,0");
    within(t, "moonlit / moonless", luminance(await meanLight(view)) / darkLight, 2.5, 6.5);
});

check("sky: the sky has no bands, and dusk no jump", {}, async (view, t) => {
    const rows = rowsOf(await skyAlone(view, "preset=Clear&clouds=0&hour=12&size=32x720", "30,0,25")).map(
        luminance,
    );
    within(
        t,
        "largest step between rows, DN",
        Math.max(...rows.slice(1).map((row, y) => Math.abs(row - rows[y]))),
        0,
        1,
    );

    const { hour } = await evening(view, "2025-01-29", 2);
    const levels = [];
    // Each step is about 0.6° of the sun.
    for (let step = 0; step < 30; step++) {
        const query = `preset=Clear&clouds=0&date=2025-01-29&hour=${hour + step / 16}&size=16x9`;
        levels.push(luminance((await skyAlone(view, query)).mean()));
    }
    t.diagnostic(`dusk: ${levels.map(Math.round).join(" ")}`);
    const steps = levels.slice(1).map((level, i) => level - levels[i]);
    within(t, "largest fall in a step, DN", -Math.min(...steps), 0, 20);
    within(t, "largest rise in a step, DN", Math.max(...steps), -20, 4);
    within(t, "the whole fall, DN", levels[0] - levels.at(-1), 80, 255);
});

check("clouds: a deck's light agrees with random walks", {}, async (view, t) => {
    await skyAlone(view, "preset=Overcast&hour=12&size=16x16");
    const slabs = [2, 8, 32].flatMap((depth) =>
        [0.3, 0.6, 0.9].flatMap((up) => [-0.8, -0.4, 0.4, 0.8].map((rayUp) => [depth, up, rayUp])),
    );
    const drawn = await probe(
        view,
        `float sum = 0.0;
        float stride = min(p.x / abs(p.z), 12.0) / 200.0;
        for (int i = airZero; i < 200; i++) {
            float along = (float(i) + 0.5) * stride;
            float above = p.z > 0.0 ? p.x - along * p.z : -along * p.z;
            sum += stride * exp(-along) * deckLight(vec3(0.0, p.z, 0.0), p.y * p.z, p.y, above / p.y, above, p.x - above);
        }
        return vec3(sum);`,
        slabs,
    );
    const errors = slabs.map((slab, i) => Math.log(drawn[i][0] / walkSlab(...slab, 10_000)) ** 2);
    within(t, "mean squared log error", mean(errors), 0, 0.08);
});

check("clouds: the march has converged, and meets its veil", {}, async (view, t) => {
    const marched = async (steps) => {
        await skyAlone(view, `preset=PartlyCloudy&hour=11&cloud_steps=${steps}&size=96x54`, "30,0,30");
        return luminance(await meanLight(view));
    };
    within(t, "64 steps / 1024", (await marched(64)) / (await marched(1024)), 0.95, 1.05);

    await skyAlone(view, "preset=Overcast&hour=12&fog=0&haze=0&size=16x16");
    const [[march, veil]] = await probe(
        view,
        `vec2 sum = vec2(0.0);
        for (int i = airZero; i < 64; i++) {
            vec3 ray = normalize(vec3(cos(float(i)), 0.03, sin(float(i))));
            sum += vec2(cloudsAlong(airEye, ray, 1e6, 0.5).g, veilRadiance(vec3(0.0, cloud.base_m, 0.0), ray).g);
        }
        return vec3(sum, 0.0);`,
    );
    within(t, "veil / march, with no haze to hide the join", veil / march, 0.93, 1.07);
});

check("clouds: a deck is neutral at noon and warm at dusk", {}, async (view, t) => {
    const noon = (await skyAlone(view, "preset=Overcast&hour=12", "30,0,45")).mean();
    t.diagnostic(`noon: ${noon.map(Math.round)}`);
    within(t, "noon's distance from (226, 225, 222), DN", apart(noon, [226, 225, 222]), 0, 12);
    within(t, "its spread of channels, DN", Math.max(...noon) - Math.min(...noon), 0, 6);
    const { when, heading } = await evening(view, SUMMER, 3);
    await skyAlone(view, `preset=Overcast&${when}`, `30,${heading},30`);
    const [red, green] = await meanLight(view);
    within(t, "dusk R/G", red / green, 1.1, 1.42);
});

check("clouds: the drawn cloud shadow is the runtime's", { quick: true }, async (view, t) => {
    const [SIDE, WIDTH_M] = [48, 4800];
    const map = `preset=PartlyCloudy&hour=11&mode=ortho&ambient=0&haze=0&fog=0&shadows=0&ev100=13&size=${SIDE}x${SIDE}`;
    await overPlain(view, map, `${WIDTH_M},0,-90`);
    const shaded = await frameLight(view);
    await overPlain(view, `${map}&clouds=0&resume`, `${WIDTH_M},0,-90`);
    const clear = await frameLight(view);

    const pairs = [];
    for (let row = 1; row < SIDE; row += 3) {
        for (let column = 1; column < SIDE; column += 3) {
            const [x, y] = [column, row].map((at, axis) => PLAIN[axis] + WIDTH_M * ((at + 0.5) / SIDE - 0.5));
            const { cloud_shadow } = await view.ask(`query?x=${x}&y=${y}`);
            const lit = clear[row][column][1];
            if (lit > 1e-3) pairs.push([shaded[row][column][1] / lit, cloud_shadow]);
        }
    }
    within(
        t,
        "share in the runtime's shade",
        share(pairs, ([, asked]) => asked < 0.5),
        0.1,
        0.9,
    );
    within(
        t,
        "mean difference in transmittance",
        mean(pairs.map(([drawn, asked]) => Math.abs(drawn - asked))),
        0,
        0.06,
    );
    within(
        t,
        "share on the same side of the edge",
        share(pairs, ([drawn, asked]) => drawn < 0.5 === asked < 0.5),
        0.94,
        1,
    );
});

check("clouds: a shadow darkens the ground, and not the sky", {}, async (view, t) => {
    const scene = "preset=PartlyCloudy&hour=11&plants=0&rocks=0&grass=0&water=0&size=32x32";
    await skyAlone(view, "preset=PartlyCloudy&hour=11&size=16x16");
    const line = [];
    for (let x = PLAIN[0] - 1500; x < PLAIN[0] + 1500; x += 25)
        line.push({ x, light: (await view.ask(`query?x=${x}&y=${PLAIN[1]}`)).cloud_shadow });
    const pairs = line
        .filter(({ light }) => light > 0.95)
        .flatMap((lit) => line.filter(({ light }) => light < 0.05).map((shade) => [lit.x, shade.x]));
    const [lit, shade] = [...pairs].sort((a, b) => Math.abs(a[0] - a[1]) - Math.abs(b[0] - b[1]))[0];
    within(t, "width of the edge, m", Math.abs(lit - shade), 50, 400);

    const skyFrom = async (x) => {
        await view.show(`${scene}&camera=${x},${PLAIN[1]},30,0,90,20`);
        return luminance((await probe(view, `return clearSky(${UP});`))[0]);
    };
    within(
        t,
        "the sky from the shade / from the light",
        (await skyFrom(shade)) / (await skyFrom(lit)),
        0.98,
        1.02,
    );
    const below = `${scene}&camera=${shade},${PLAIN[1]},120,0,-90,10`;
    const [dark, bright] = [await view.show(below), await view.show(`${below}&clouds=0&resume`)];
    within(
        t,
        "darkening from 120 m, in DN",
        1 - luminance(dark.mean()) / luminance(bright.mean()),
        0.14,
        0.6,
    );
});

check("skylight: the dome is the clear sky, or a deck that is brightest overhead", {}, async (view, t) => {
    await skyAlone(view, "preset=Clear&clouds=0&hour=9&size=16x16", "2,0,0");
    const ways = [
        [0, 1, 0],
        [1, 0.3, 0],
        [-1, 0.6, 0.4],
        [0.2, 0.2, -1],
    ];
    const ratios = await probe(
        view,
        "vec3 way = normalize(p.xyz); return skyRadiance(way, 0.0) / clearSky(way);",
        ways,
    );
    within(
        t,
        "dome against the clear sky",
        Math.max(...ratios.flat().map((ratio) => Math.abs(ratio - 1))),
        0,
        0.02,
    );

    await skyAlone(view, "preset=Overcast&hour=12&size=16x16");
    const [[top, wall, under]] = await probe(
        view,
        `float walls = 0.0;
        for (int i = airZero; i < 32; i++) walls += skyLight(vec3(cos(0.19635 * float(i)), 0.0, sin(0.19635 * float(i)))).g;
        return vec3(skyLight(${UP}).g, walls / 32.0, skyLight(-${UP}).g);`,
    );
    // One place may lie under a thick cell or a thin one, so this is the dome's own sum from 512 places.
    const [[zenith], [weighted], [horizon]] = await probe(
        view,
        `float sum = 0.0;
        for (int i = airZero; i < 512; i++) {
            vec4 chance = fract(0.5 + float(i) * vec4(0.8566749, 0.7338919, 0.6287067, 0.5385973));
            float up = p.x < 0.0 ? sqrt(chance.x) : p.x;
            vec3 ray = up * ${UP} + sqrt(1.0 - up * up) * vec3(cos(6.2832 * chance.y), 0.0, sin(6.2832 * chance.y));
            vec3 from = airEye + 32768.0 * vec3(chance.z, 0.0, chance.w);
            vec4 clouds = cloudsAlong(from, ray, 1e6, 0.5);
            sum += foggedSky(from, ray, vec3(0.0)).g * clouds.a + clouds.g;
        }
        return vec3(sum);`,
        [[1], [-1], [0.05]],
    );
    within(t, "wall / top", wall / top, 0.57, 0.72);
    within(t, "underside / top", under / top, 0.32, 0.42);
    within(t, "zenith luminance / illuminance", zenith / (Math.PI * weighted), 0.38, 0.41);
    within(t, "zenith / horizon", zenith / horizon, 1.8, 3.2);
});

check(
    "skylight: under a deck, snow and water are darker than the sky, and hills keep their shape",
    {},
    async (view, t) => {
        const snowy = "preset=Overcast&date=2025-01-15&hour=12&climate=tundra&soak=24,Snow";
        const level = await overPlain(view, snowy, "30,0,0,90");
        const snow = luminance(level.mean([0, 0.7, 1, 1]));
        within(t, "snow, DN", snow, 150, 255);
        within(t, "sky less snow, DN", luminance(level.mean([0, 0, 1, 0.2])) - snow, 0, 40);
        const hills = await overPlain(view, `${snowy}&resume`, "900,0,-25,15");
        within(t, "deviation of snowy hills, DN", deviation(hills.pixels().map(luminance)), 3, 60);
        const sea = await view.show(
            "preset=Overcast&hour=12&camera=9800,13800,40,180,0,30&plants=0&rocks=0&size=96x54",
        );
        const [sky, water] = [
            [0, 0, 1, 0.4],
            [0, 0.55, 1, 0.7],
        ].map((region) => luminance(sea.mean(region)));
        within(t, "sky less water, DN", sky - water, 1, 120);
    },
);

check("fog: fog has one colour for the sky and the ground", {}, async (view, t) => {
    for (const preset of ["Fog", "Snow", "Blizzard", "DustStorm"]) {
        const picture = await overPlain(
            view,
            `preset=${preset}&hour=12&particles=0&size=48x48`,
            "30,180,0,4",
        );
        const [sky, ground] = [picture.mean([0, 0.35, 1, 0.48]), picture.mean([0, 0.52, 1, 0.65])];
        within(t, `${preset}: step at the horizon, DN`, apart(sky, ground), 0, 5);
        within(t, `${preset}: the sky, DN`, luminance(sky), 140, 245);
    }
    await skyAlone(view, "preset=Blizzard&hour=12&particles=0&size=16x16", ZENITH);
    const [fog] = await probe(view, `return withFog(vec3(0.0), airEye, ${UP}, 1e3);`);
    const seen = await meanLight(view);
    within(
        t,
        "Blizzard's zenith against the fog's colour",
        Math.abs(luminance(seen) / luminance(fog) - 1),
        0,
        0.001,
    );
});

check("fog: a deck's horizon has no dip, and clear weather no fog", {}, async (view, t) => {
    const rows = rowsOf(await skyAlone(view, "preset=Overcast&hour=12&size=192x32", "30,180,4,12")).map(
        luminance,
    );
    const dips = rows.map(
        (row, y) => Math.min(Math.max(...rows.slice(0, y + 1)), Math.max(...rows.slice(y))) - row,
    );
    within(t, "deepest dip, DN", Math.max(...dips), 0, 2);
    const clear = await overPlain(view, "preset=Clear&hour=12", "30,0,0");
    assert.equal(clear.differs(await overPlain(view, "preset=Clear&hour=12&fog=0&resume", "30,0,0")), 0);
});

check(
    "fog: mist fills the valleys and leaves the peaks, and a storm does not hide a map",
    {},
    async (view, t) => {
        const [dawn, camera] = ["preset=Clear&hour=7", "500,0,-10,30"];
        const clear = await overPlain(view, dawn, camera);
        const misty = await overPlain(view, `${dawn}&mist=0.6&resume`, camera);
        within(t, "share of the lowland in mist", misty.differs(clear, 20, [0, 0.5, 1, 1]), 0.4, 1);
        within(t, "share of the peaks and the sky", misty.differs(clear, 20, [0, 0, 1, 0.15]), 0, 0.02);
        const map = await overPlain(view, "preset=Blizzard&hour=12&mode=ortho&particles=0", "600,0,-35");
        within(t, "deviation of an isometric blizzard, DN", deviation(map.pixels().map(luminance)), 1.5, 80);
    },
);

/** A picture of a preset, and what its particles change in it. */
async function falling(view, preset, take = skyAlone, camera = "30,0,25") {
    const query = `preset=${preset}&hour=12&size=480x270`;
    const picture = await take(view, query, camera);
    return [picture, changes(picture, await take(view, `${query}&particles=0&resume`, camera))];
}

check("precipitation: rain is darker than the sky", {}, async (view, t) => {
    const [, rain] = await falling(view, "Rain");
    t.diagnostic(
        `share 25 to 75 DN below the sky: ${share(rain, (change) => change <= -25 && change >= -75)}`,
    );
    within(
        t,
        "share 6 DN or more below it",
        share(rain, (change) => change <= -6),
        0.08,
        0.5,
    );
});

check("precipitation: flakes show against the sky", {}, async (view, t) => {
    const [, snow] = await falling(view, "Snow");
    const flakes = snow.map(Math.abs).sort((a, b) => b - a);
    within(t, "the clearest flakes, DN", mean(flakes.slice(0, 100)), 21, 35);
});

check("precipitation: dust is ochre, and blows in puffs", {}, async (view, t) => {
    const [dusty, dust] = await falling(view, "DustStorm", skyAlone, "2,0,0");
    const [red, green, blue] = dusty.mean();
    within(t, "R/B", red / blue, 1.12, 1.4);
    within(t, "G/B", green / blue, 1.05, 1.25);
    within(
        t,
        "share changed by over 6 DN",
        share(dust, (change) => Math.abs(change) > 6),
        0.15,
        0.4,
    );
});

check("precipitation: the readable look stands the rain up", {}, async (view, t) => {
    // From the changes' structure tensor: the streaks' angle from upright.
    const lean = async (look) => {
        const { state } = await moment(view);
        const [east, south] = state.weather.wind_m_s;
        const camera = `10,${(Math.atan2(east, -south) * 180) / Math.PI + 90},-35`;
        const query = `mode=ortho&resume&size=200x200&${look}`;
        const rain = changes(
            await skyAlone(view, query, camera),
            await skyAlone(view, `${query}&particles=0`, camera),
        );
        let [across, down, both] = [0, 0, 0];
        for (let i = 200; i < rain.length - 200; i++) {
            const [x, y] = [rain[i + 1] - rain[i - 1], rain[i + 200] - rain[i - 200]];
            [across, down, both] = [across + x * x, down + y * y, both + x * y];
        }
        return Math.abs((Math.atan2(2 * both, across - down) * 90) / Math.PI);
    };
    await skyAlone(view, "preset=Thunderstorm&hour=12&size=16x16");
    within(t, "true streaks, degrees", await lean("readable=0"), 40, 70);
    within(t, "readable streaks, degrees", await lean("readable=1"), 3, 18);
});

check("precipitation: a flash lights the clouds at dusk, and hardly at noon", {}, async (view, t) => {
    const flashAt = async (when) => {
        const query = `preset=Thunderstorm&${when}&particles=0&size=320x180`;
        const dark = await skyAlone(view, query, "30,0,25");
        const struck = await skyAlone(view, `${query}&strike=${PLAIN[0]},${PLAIN[1] - 1500}`, "30,0,25");
        const beside = [0, 0, 0.2, 0.6];
        const bolt = share(changes(struck, dark), (change) => change > 50);
        return { gain: luminance(struck.mean(beside)) / luminance(dark.mean(beside)) - 1, bolt };
    };
    const noon = await flashAt("hour=12");
    within(t, "gain at noon", noon.gain, 0, 0.05);
    within(t, "share of the picture in a bolt at 1.5 km", noon.bolt, 0.002, 0.05);
    within(t, "gain at dusk", (await flashAt((await evening(view, SUMMER, -1)).when)).gain, 0.2, 5);
});

check("grade: the sky, fog, ambient, light and exposure can each be replaced", {}, async (view, t) => {
    const [GROUND, SKY] = [
        [0, 0.7, 1, 1],
        [0, 0, 1, 0.3],
    ];
    const take = (look) => overPlain(view, `clouds=0&size=48x48&resume&${look}`, "30,180,0");
    await overPlain(view, "preset=Clear&hour=12&clouds=0&size=16x16", "30,180,0");
    const usual = await take("");
    const red = ([r, g, b]) => r - Math.max(g, b);
    within(t, "a red sky, DN", red((await take("sky=1,0,0")).mean(SKY)), 100, 255);
    within(t, "no sky, DN", luminance((await take("sky=0")).mean(SKY)), 0, 1);
    within(
        t,
        "no light and no ambient, DN",
        luminance((await take("light=0&ambient=0&haze=0")).mean(GROUND)),
        0,
        1,
    );
    within(t, "a red ambient, DN", red((await take("light=0&ambient=3,0,0")).mean(GROUND)), 30, 255);
    within(t, "a red light, DN", red((await take("light=9,0,0&ambient=0")).mean(GROUND)), 30, 255);
    const low = await take("light_direction=1,0,0.1");
    within(
        t,
        "a low light / the noon sun",
        luminance(low.mean(GROUND)) / luminance(usual.mean(GROUND)),
        0.1,
        0.8,
    );
    await take("ev100=14");
    const dim = luminance(await meanLight(view));
    await take("ev100=13");
    within(t, "one EV100 less", luminance(await meanLight(view)) / dim, 1.98, 2.02);
    const fog = await overPlain(
        view,
        "preset=Fog&hour=12&clouds=0&fog_colour=1,0,0&size=48x48",
        "30,180,0,4",
    );
    within(t, "a red fog, DN", red(fog.mean()), 100, 255);
});

/** Runs in the page: live frames while the camera turns into place from a scene's first frame. */
async function liveFrames(count) {
    const view = await window.thalweg;
    const { pose } = view.rig;
    const heading = pose.heading_deg;
    for (let frame = 0; frame < count; frame++) {
        pose.heading_deg = heading - Math.max(count / 2 - frame, 0);
        view.frame();
    }
    const { width, height } = view.stage.renderer.domElement;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(view.stage.renderer.domElement, 0, 0);
    return [...context.getImageData(0, 0, width, height).data];
}

for (const quality of ["low", "medium", "high"]) {
    check(`frames: at ${quality} quality the live sky settles on its capture`, {}, async (shared, t) => {
        const view = quality === "medium" ? shared : await openView(worldNamed("default"), { quality });
        try {
            const captured = await overPlain(view, "preset=PartlyCloudy&hour=16&size=128x72", "30,0,15");
            const live = await view.page.evaluate(liveFrames, 24);
            assert.deepEqual(view.errors, []);
            const errors = captured.pixels().map((pixel, i) => apart(pixel, live.slice(4 * i, 4 * i + 3)));
            within(t, "deviation of the capture, DN", deviation(captured.pixels().map(luminance)), 20, 100);
            // Only at medium quality do the two march the clouds at the same resolution.
            within(t, "mean difference, DN", mean(errors), 0, quality === "medium" ? 6 : 10);
        } finally {
            if (view !== shared) await view.close();
        }
    });
}
