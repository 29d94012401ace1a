// The ground's triangles and materials. docs/viewer-ground.md has what these last measured.
import assert from "node:assert/strict";
import { check, deviation, luminance, mean, percentile, within } from "./checks.js";
import { BARE, findPlace, stand, survey } from "./ground_tools.js";

const NOON = "preset=Clear&hour=11";
const at = ({ x, y }, up, heading = 0, pitch = -90) => `camera=${x},${y},${up},${heading},${pitch}`;
const some = (count) => Array.from({ length: count }, (_, k) => (k * 40503 + 9000) % 65536);
const meanColour = (texels) => [0, 1, 2].map((c) => mean(texels.map((texel) => texel[c])));
const saturation = (colour) => 1 - Math.min(...colour) / Math.max(...colour);
/** Roughly the display's level for an albedo, where a meadow is at 120. */
const level = (albedo) => 120 * (albedo / 0.06) ** (1 / 2.2);
const mostApart = (a, b, scale = (value) => value) =>
    Math.max(...[0, 1, 2].map((c) => Math.abs(scale(a[c]) - scale(b[c]))));

/** The deviation of the pixels from the mean of those two steps to each side. */
function highPass(picture) {
    const shade = (x, y) => luminance(picture.at(x, y));
    const left = [];
    for (let y = 2; y < picture.height - 2; y++) {
        for (let x = 2; x < picture.width - 2; x++)
            left.push(
                shade(x, y) - mean([shade(x - 2, y), shade(x + 2, y), shade(x, y - 2), shade(x, y + 2)]),
            );
    }
    return deviation(left);
}

/** What the runtime says of each place. */
async function queries(view, places) {
    const told = [];
    for (const { x, y } of places) told.push(await view.ask(`query?x=${x}&y=${y}`));
    return told;
}

/** How far the drawn ground is above the runtime's, and how far the page's own heights are from it. */
async function heightErrors(view, place) {
    const drawn = await survey(
        view,
        place,
        48,
        "result = vec4(floor(scene_place.y) - middle.y, fract(scene_place.y), 0.0, 1.0);",
    );
    const spots = some(100).map((k) => ({
        ...drawn.place(k),
        z: drawn.base + drawn.texels[k][0] + drawn.texels[k][1],
    }));
    const told = await queries(view, spots);
    const page = await view.page.evaluate((all) => {
        const { stage } = window.bench.view;
        return all.map(({ x, y, z }) => Math.abs(stage.heightAt(x - stage.origin.x, y - stage.origin.z) - z));
    }, spots);
    return { above: spots.map(({ z }, k) => z - told[k].ground_m), page };
}

check("levels: the drawn ground is where the runtime says", { quick: true }, async (view, t) => {
    for (const [kind, mode, most_m, buried] of [
        ["meadow", "fly", 0.05, 0.03],
        ["cliff", "fly", 0.2, 0.22],
        ["cliff", "ortho", 0.2, 0.22],
    ]) {
        const place = await findPlace(view, kind);
        await stand(view, `${NOON}&mode=${mode}&${at(place, mode === "fly" ? 2 : 40, 0, -35)}`);
        const { above, page } = await heightErrors(view, place);
        within(t, `${kind}, ${mode}: 90th percentile, m`, percentile(above.map(Math.abs), 0.9), 0, most_m);
        within(t, `${kind}, ${mode}: buried feet`, mean(above.map((m) => Number(m > 0.1))), 0, buried);
        within(t, `${kind}, ${mode}: the page's heights, m`, percentile(page, 0.9), 0, 0.02);
    }
});

check("levels: no crack or pop while flying", { world: "alpine" }, async (view, t) => {
    await stand(view, `${NOON}&${at(await findPlace(view, "cliff"), 400, 200, -50)}`);
    const { gaps, pop } = await view.page.evaluate(async () => {
        const { view, ground, settle, gaps } = window.bench;
        const { stage, rig } = view;
        const spots = Array.from({ length: 300 }, (_, k) => [
            rig.pose.anchor.x + 20 * 1.02 ** k * Math.cos(2.4 * k),
            rig.pose.anchor.z + 20 * 1.02 ** k * Math.sin(2.4 * k),
        ]);
        const found = { gaps: 0, pop: 0 };
        let before = [];
        // 20 s at 20 m/s, in sixtieths of a second.
        for (let frame = 0; frame < 1200; frame++) {
            rig.pose.anchor.z += 1 / 3;
            stage.capturing = true;
            rig.place();
            ground.levels.update();
            if (!ground.ready() || frame % 150 === 0) await settle();
            if (frame % 150 === 0) found.gaps += gaps();
            const now = spots.map(([x, y]) => stage.heightAt(x - stage.origin.x, y - stage.origin.z));
            before.forEach((height, k) => {
                const away = stage.local([...spots[k], height]).distanceTo(stage.lodCentre);
                found.pop = Math.max(found.pop, (Math.abs(now[k] - height) / away) * 1158);
            });
            before = now;
        }
        stage.capturing = false;
        return found;
    });
    within(t, "pixels of background", gaps, 0, 0);
    within(t, "the most that the ground moves in a frame, in pixels at 1080p", pop, 1e-4, 0.25);
});

check("levels: the ground keeps to its share of the triangles", { world: "alpine" }, async (view, t) => {
    const picture = await view.show(`${NOON}&${at(await findPlace(view, "meadow"), 1.7, 120, -5)}&${BARE}`);
    within(t, "triangles, with grass and shadows", picture.drawn.triangles, 1e5, 4.5e5);
});

check("levels: far tiles guess the cover that chunks have", { world: "alpine" }, async (view, t) => {
    // Level 2 is made from chunks, and level 3 is not. Each gives its means over squares of 128 m.
    const covers = async (level, x, y) => {
        const bytes = await (
            await view.studio.fetch(`/view/api/ground/tile?level=${level}&x=${x}&y=${y}`)
        ).arrayBuffer();
        const plane = new Uint8Array(bytes, 4 * 193 + 12 * 128 * 128, 4 * 128 * 128);
        const side = 128 >> level;
        const means = new Map();
        plane.forEach((share, k) => {
            const [i, j] = [128 * x + ((k >> 2) % 128), 128 * y + (k >> 9)];
            const name = `${Math.floor(i / side)} ${Math.floor(j / side)} ${k % 4}`;
            means.set(name, (means.get(name) ?? 0) + share / 255 / side ** 2);
        });
        return means;
    };
    const apart = [];
    for (const kind of ["cliff", "scree", "sand"]) {
        const { x, y } = await findPlace(view, kind);
        const far = await covers(3, x >> 10, y >> 10);
        for (const [name, share] of await covers(2, x >> 9, y >> 9)) {
            if (share + far.get(name) > 0.1) apart.push(Math.abs(share - far.get(name)));
        }
    }
    assert.ok(apart.length > 30);
    within(t, "mean difference of a cover's share", mean(apart), 0, 0.12);
});

check("levels: materials stand still as the origin moves", { world: "alpine" }, async (view, t) => {
    const seen = [];
    // Here the origin of the fine noises jumps too.
    const place = { x: 5632, y: 8000 };
    for (const x of [place.x - 0.01, place.x + 0.01]) {
        await stand(view, `${NOON}&${at({ ...place, x }, 2)}`);
        const origin = await view.page.evaluate(() => window.bench.ground.uniforms.ground_origin.value.z);
        seen.push({ origin, ...(await survey(view, place, 16)) });
    }
    assert.equal(seen[0].origin - seen[1].origin, 3072);
    const apart = seen[0].texels.map((texel, k) => mostApart(texel, seen[1].texels[k], level));
    within(t, "95th percentile of the change, DN", percentile(apart, 0.95), 0, 2);
});

check("levels: memory is bounded across the planet", { world: "planet" }, async (view, t) => {
    const { width_m, height_m } = await view.ask("facts");
    const held = [];
    for (let stop = 0; stop <= 4; stop++) {
        await stand(view, `${NOON}&${at({ x: (stop * width_m) / 4 - 20, y: height_m / 2 }, 300, 90, -60)}`);
        held.push(
            await view.page.evaluate(() => {
                const { ground, view, gaps } = window.bench;
                const { count, across, top, arrivals } = ground.levels.tiles;
                const empty = gaps();
                const { textures } = view.stage.renderer.info.memory;
                return { count, room: across ** 2 * (top + 1), arrivals, empty, textures };
            }),
        );
    }
    const last = held.at(-1);
    within(t, "tiles fetched", last.arrivals, last.room + 1, Infinity);
    within(t, "tiles held", last.count, 1, last.room);
    within(t, "new textures", last.textures - held[1].textures, 0, 0);
    within(t, "pixels of background", Math.max(...held.map(({ empty }) => empty)), 0, 0);
});

check("turf: turf has detail, and keeps its mean", { world: "alpine" }, async (view, t) => {
    const meadow = await findPlace(view, "meadow");
    const near = `${NOON}&${at(meadow, 1.7, 120, -30)}`;
    const picture = await view.show(`${near}&${BARE}`);
    within(t, "deviation, DN", deviation(picture.pixels([0, 0.5, 1, 1]).map(luminance)), 4, 40);
    within(t, "share that flickers", picture.differs(await view.show(`${near}&${BARE}&resume`)), 0, 0);

    await stand(view, `${near}&resume`);
    const wide = await survey(view, meadow, 200);
    const turf = wide.texels.filter((texel) => texel[3] > 0.3);
    within(t, "spread of G/R", deviation(turf.map(([r, g]) => level(g) / level(r))), 0.02, 0.15);
    // Ten kilometres of level turf, seen with footprints of 5 mm and of 1 km.
    const { channel } = await survey(
        view,
        meadow,
        16,
        `vec3 place = vec3(uv.x, 0.0, uv.y) * 9973.0;
         Land land = landAt(middle.xz, vec2(0.0));
         for (int k = ground_zero; k < 2; k++)
             result[k] = dot(GROUND_LUMINANCE, turfAt(land, mottleAt(place, k == 0 ? 0.005 : 1e3), 0.0).albedo);`,
    );
    assert.ok(deviation(channel(0)) > 100 * deviation(channel(1)));
    within(t, "detail moves the mean, DN", level(mean(channel(0))) - level(mean(channel(1))), -1, 1);
});

check("rock: rock is bedded and jointed", { world: "alpine" }, async (view, t) => {
    const cliff = await findPlace(view, "cliff");
    const facing = (metres) => `${NOON}&${BARE}&shadows=0&mode=orbit&${at(cliff, metres, cliff.uphill, -35)}`;
    within(t, "high pass at 3 m, DN", highPass(await view.show(facing(3))), 3, 40);
    const massif = (await view.show(`${facing(120)}&resume`)).pixels().map(luminance);
    within(t, "span at 120 m, DN", percentile(massif, 0.9) - percentile(massif, 0.1), 9, 150);

    await stand(view, `${facing(3)}&resume`);
    const cut = await survey(
        view,
        cliff,
        16,
        `vec3 place = vec3(30.0 * uv, 0.0);
         vec4 joints = rockJoints(place, place.y, vec3(0.0, 0.0, 1.0), 0.65, vec3(0.0), 0.001);
         for (float spacing = 2.6; spacing < 12.0; spacing *= 4.23)
             joints.w *= rockJoints(place, place.y, vec3(0.0, 0.0, 1.0), spacing, vec3(0.0), 0.001).w;
         float footprint = 0.001 * pow(1000.0, uv.y);
         result = vec4(joints.w, joints.z, 0.0, 0.0);
         for (int k = -20; k <= 20; k++)
             result.z += rockLine(abs(float(k) + uv.x) * footprint, 0.02, footprint) * footprint / 0.02;`,
    );
    within(
        t,
        "share of a 30 m cut that is crack",
        mean(cut.channel(0).map((v) => Number(v < 0.5))),
        0.03,
        0.08,
    );
    const sums = cut.channel(2).map((sum) => Math.abs(sum - 1));
    within(t, "a crack's summed darkness strays", percentile(sums, 1), 0, 0.02);
    const changes = (step) =>
        mean(cut.channel(1).map((v, k, all) => Number(Math.abs(v - all[k + step]) > 0.03)));
    within(t, "blocks across beds, against along them", changes(256) / changes(1), 1.02, 4);

    const beds = await survey(
        view,
        cliff,
        16,
        "result.rgb = rockBedTone(7000.0 * (uv.y + uv.x / 256.0), 0.0);",
    );
    const tones = meanColour(beds.texels).map((tone) => level(0.09 * tone));
    within(t, "the palette moves the mean, DN", mostApart(tones, Array(3).fill(level(0.09))), 0, 0.5);
    within(t, "spread of the beds' R/B", deviation(beds.texels.map(([r, , b]) => r / b)), 0.02, 0.12);
});

check("scree: scree is stones of many sizes", { world: "alpine" }, async (view, t) => {
    const scree = await findPlace(view, "scree");
    await stand(view, `${NOON}&${at(scree, 2)}`);
    // Only a stone is rough by 0.85.
    const { channel } = await survey(
        view,
        scree,
        8,
        `for (int k = ground_zero; k < 4; k++) {
             Coat coat = Coat(vec3(1.0), vec2(0.0), 0.0, 1.0, 0.0);
             layStones(coat, scene_place, vec3(1.0), k == 3 ? 0.0 : 1.0, 0.6, vec4(0.01, 0.2, 0.72, 0.01)[k]);
             result[k] = coat.roughness / 0.85;
         }`,
    );
    const stone = channel(0).map((cover) => cover > 0.5);
    const runs = stone
        .map(Number)
        .join("")
        .split(/0+/)
        .map((run) => run.length);
    within(t, "crossings in 8 m", (2 * runs.length) / 256, 6, 150);
    within(t, "span of the stones' areas", (percentile(runs, 0.9) / percentile(runs, 0.1)) ** 2, 4, 1000);
    // In a picture 135 pixels high, these are the footprints at 25 m and at 90 m.
    within(t, "deviation of the cover at 25 m", deviation(channel(1)), 0.1, 0.5);
    within(t, "deviation of the cover at 90 m", deviation(channel(2)), 0, 0);
    within(t, "cover where there is no scree", mean(channel(3)), 0, 0);
    const albedo = (await survey(view, scree, 8)).texels.map(luminance);
    within(t, "the drawn scree's deviation over its mean", deviation(albedo) / mean(albedo), 0.15, 0.7);
});

check("weathering: rain deepens a meadow and darkens sand", { world: "alpine" }, async (view, t) => {
    const meadow = await findPlace(view, "meadow");
    const scene = `preset=Overcast&hour=12&shadows=0&${at(meadow, 8, 120, -25)}`;
    const dry = (await view.show(`${scene}&${BARE}`)).mean([0, 0.3, 1, 1]);
    const wet = (await view.show(`${scene}&${BARE}&soak=2,Rain`)).mean([0, 0.3, 1, 1]);
    within(t, "wetness", (await view.ask(`query?x=${meadow.x}&y=${meadow.y}`)).wetness, 0.6, 1);
    within(t, "the meadow's change, DN", luminance(wet) - luminance(dry), -8, 8);
    within(t, "its rise in saturation", saturation(wet) - saturation(dry), 0.02, 0.2);

    await stand(view, `${scene}&resume`);
    const { texels } = await survey(
        view,
        meadow,
        8,
        `Surface sand = surfaceAt(middle, vec3(0.0, 1.0, 0.0), vec3(0.27, 0.225, 0.15));
         wetSurface(sand, 1.0, grassiness(sand.albedo));
         result = vec4(sand.albedo, sand.roughness);`,
    );
    within(t, "soaked roughness", texels[0][3], 0.535, 0.545);
    within(t, "soaked sand's share of its albedo", texels[0][1] / 0.225, 0.5, 0.6);
});

check("weathering: snow lies as the runtime says", { world: "alpine" }, async (view, t) => {
    const meadow = await findPlace(view, "meadow");
    const scene = `preset=Overcast&hour=12&climate=tundra&date=2026-01-20&${at(meadow, 8, 300, 0)}`;
    await stand(view, `${scene}&soak=12,Snow`);
    const depths = "result.r = weatherAt(scene_place, landAt(scene_place.xz, vec2(0.0)).normal.y).snow_m;";
    const near = await survey(view, meadow, 600, depths);
    const told = await queries(view, some(60).map(near.place));
    const apart = some(60).map((k, n) => Math.abs(near.texels[k][0] - told[n].snow_m));
    within(
        t,
        "median depth, m",
        percentile(
            told.map(({ snow_m }) => snow_m),
            0.5,
        ),
        0.05,
        2,
    );
    within(t, "drawn against told, 90th percentile, m", percentile(apart, 0.9), 0, 0.005);

    const far = await survey(view, meadow, 3000, depths);
    const ring = (from, to) =>
        percentile(
            far.channel(0).filter((_, k) => {
                const away = Math.hypot(far.place(k).x - meadow.x, far.place(k).y - meadow.y);
                return away > from && away < to;
            }),
            0.5,
        );
    within(t, "depth beyond the window, against within", ring(1050, 1450) / ring(300, 600), 0.7, 1.4);

    const picture = await view.show(`${scene}&${BARE}&resume&shadows=0`.replace("&clouds=0", ""));
    const [sky, snow] = [picture.mean([0, 0, 1, 0.1]), picture.mean([0, 0.75, 1, 1])];
    t.diagnostic(`snow ${snow.map(Math.round)} under a sky of ${sky.map(Math.round)}`);
    within(t, "the snow below the sky, DN", luminance(sky) - luminance(snow), 0, 25);
    within(t, "the snow's B over R, DN", snow[2] - snow[0], 0, 16);

    await stand(view, `${scene}&resume`);
    const plain = await survey(view, meadow, 16);
    await stand(view, `${scene}&resume&saturation=0&tint=1,0.2,0.2`);
    assert.deepEqual((await survey(view, meadow, 16)).texels, plain.texels, "the grade leaves snow alone");
});

check("grade: the grade changes bare ground, and compiles nothing", { world: "alpine" }, async (view, t) => {
    const meadow = await findPlace(view, "meadow");
    await stand(view, `${NOON}&${at(meadow, 20)}`);
    const graded = async (grade) => {
        await stand(view, `${NOON}&${at(meadow, 20)}&resume&${grade}`);
        return (await survey(view, meadow, 32)).texels;
    };
    const programs = () => view.page.evaluate(() => window.bench.view.stage.renderer.info.programs.length);
    const plain = meanColour(await graded(""));
    const compiled = await programs();
    const grey = await graded("saturation=-1");
    within(
        t,
        "spread of chromaticity in grey",
        percentile(
            grey.map((c) => saturation(c.slice(0, 3))),
            1,
        ),
        0,
        0.01,
    );
    within(
        t,
        "grey moves the luminance, DN",
        level(luminance(meanColour(grey))) - level(luminance(plain)),
        -1,
        1,
    );
    within(
        t,
        "a step of 0.03, DN",
        mostApart(meanColour(await graded("saturation=0.97")), plain, level),
        0.3,
        2.5,
    );
    const tinted = meanColour(await graded("tint=2,1,-1"));
    within(t, "a tint strays, DN", mostApart(tinted, [2 * plain[0], plain[1], 0], level), 0, 1);
    within(t, "new programs", (await programs()) - compiled, 0, 0);
});
