// Trails, paths and users' textures. docs/viewer-marks.md has what these last measured.
import assert from "node:assert/strict";
import { openPage } from "../harness.js";
import { check, correlation, luminance, mean, percentile, within } from "./checks.js";
import { BARE, findPlace, survey } from "./ground_tools.js";
import { giveSet, groundMain, hummocks, settle, variants } from "./marks_tools.js";

const NOON = "preset=Clear&hour=12";
/** It comes before `BARE`, whose date it overrides. */
const SNOWED = "preset=Clear&date=2026-01-20&soak=16,Snow";
const STONE_RED = 0.158;
const at = ({ x, y }, up, heading = 0, pitch = -90) => `camera=${x},${y},${up},${heading},${pitch}`;
/** Places as an address has them, from pairs of metres east and south of one. */
const line = ({ x, y }, ...offsets) => offsets.map((off, k) => off + (k % 2 ? y : x)).join();
const ask = (view, { x, y }) => view.ask(`query?x=${x}&y=${y}`);
const row = (values, j) => values.slice(256 * j, 256 * (j + 1));
const columns = (values) => row(values, 0).map((_, i) => mean(values.filter((__, k) => k % 256 === i)));

/** The share of each texel of a survey that a stone path has, from how far its red has left the ground's. */
async function drawnCoverage(view, scene, place, side) {
    await settle(view, `${scene}&detail=0&paths=0`);
    const bare = (await survey(view, place, side)).channel(0);
    await settle(view, `${scene}&detail=0&resume`);
    const drawn = await survey(view, place, side);
    return { ...drawn, covered: drawn.channel(0).map((red, k) => (red - bare[k]) / (STONE_RED - bare[k])) };
}

check("paths: a path is drawn where the query says", { quick: true }, async (view, t) => {
    const place = await findPlace(view, "meadow");
    const path = `path=${line(place, -6, 12, 4, 0, -3, -12)}&path_width=4&path_kind=stone`;
    const drawn = await drawnCoverage(view, `${NOON}&${at(place, 2)}&${path}`, place, 16);
    const errors = [];
    const posts = [];
    for (const j of [60, 128, 200]) {
        const covered = row(drawn.covered, j);
        const told = [];
        for (let i = 0; i < 256; i += 2) told.push((await ask(view, drawn.place(256 * j + i))).path_coverage);
        errors.push(...told.map((share, k) => Math.abs(share - covered[2 * k])));
        const post = 2 * told.findIndex((share) => share > 0) - 32;
        posts.push((covered.findIndex((share) => share > 0.002) - post) / 16);
        assert.equal(drawn.texels[256 * j + 2 * told.indexOf(1)][3], 0, "Grass grows on the path.");
    }
    within(t, "most that drawn coverage is off the query's", Math.max(...errors), 0, 0.05);
    for (const metres of posts) within(t, "from a post to the drawn verge, m", metres, 1.85, 2.15);
});

check("paths: a far path keeps its place and its width", {}, async (view, t) => {
    const place = await findPlace(view, "meadow");
    for (const away_m of [0, 300, 1200]) {
        const path = `path=${line(place, 1.3, 200, 1.3, -200)}&path_width=3&path_kind=stone`;
        const scene = `${NOON}&${at({ x: place.x, y: place.y + away_m }, 2)}&${path}`;
        const across = columns((await drawnCoverage(view, scene, place, 16)).covered);
        const centre = mean(across.map((share, i) => share * (i - 127.5))) / mean(across) / 16;
        within(t, `width from ${away_m} m, of 2.5 m`, 16 * mean(across), 2.3, 2.7);
        within(t, `centre's error from ${away_m} m`, centre - 1.3, -0.15, 0.15);
    }
});

check("paths: a road has two dark wheel lines, and survives snowfall", {}, async (view, t) => {
    const place = await findPlace(view, "meadow");
    const across = async (weather) => {
        await settle(view, `${weather}&${at(place, 2)}&path=${line(place, 0, 50, 0, -50)}&path_width=4`);
        return columns((await survey(view, place, 8)).texels.map(luminance));
    };
    const dry = await across(NOON);
    const crown = mean(dry.slice(116, 140));
    for (const rut of [96, 160])
        within(t, "a rut over the crown", Math.min(...dry.slice(rut - 5, rut + 5)) / crown, 0.55, 0.75);
    const snowed = await across(SNOWED);
    within(t, "albedo beside the road in snow", mean(snowed.slice(0, 40)), 0.75, 0.9);
    within(t, "albedo of the road in snow", mean(snowed.slice(90, 166)), 0.03, 0.2);
    const track = await across(`${SNOWED}&path_kind=snow`);
    within(t, "albedo of a snow track", mean(track.slice(90, 166)), 0.55, 0.75);
});

check("paths: a painted road shows", { world: "planet" }, async (view, t) => {
    const place = { x: 10870, y: 6140 };
    await settle(view, `${NOON}&${at(place, 2)}&paths=0`);
    const bare = await survey(view, place, 32);
    await settle(view, `${NOON}&${at(place, 2)}&resume`);
    const drawn = row((await survey(view, place, 32)).channel(0), 128);
    const changed = drawn.flatMap((red, i) => (red === bare.texels[256 * 128 + i][0] ? [] : [i]));
    within(t, "width that changes, m", changed.length / 8, 4, 6);
    assert.equal((await ask(view, bare.place(256 * 128 + percentile(changed, 0.5)))).path_coverage, 1);
});

check("trails: prints show against a low sun, where the query has them", {}, async (view, t) => {
    const place = await findPlace(view, "meadow");
    const scene = `${SNOWED}&hour=15&mode=ortho&tracks=${line(place, -9, 0.5, 9, -0.5)}&shadows=0`;
    const above = await view.show(`${scene}&${at(place, 2.7)}&${BARE}`);
    assert.deepEqual(await variants(view), ["TRAILS"]);
    const pixels = above.pixels().map((colour, k) => ({
        colour,
        x: place.x + ((k % 240) - 119.5) / 50,
        y: place.y + (Math.floor(k / 240) - 67) / 50,
    }));
    const darkest = [...pixels].sort((a, b) => luminance(a.colour) - luminance(b.colour)).slice(0, 100);
    const depths = await Promise.all(darkest.map(async (pixel) => (await ask(view, pixel)).trail_m));
    within(
        t,
        "share of the darkest pixels that are in prints",
        mean(depths.map((m) => Number(m > 0.01))),
        0.9,
        1,
    );
    const lit = above.mean([0, 0, 1, 0.2]);
    const shaded = [0, 1, 2].map((c) => mean(darkest.map(({ colour }) => colour[c])));
    t.diagnostic(`a print is ${shaded.map(Math.round)} in snow of ${lit.map(Math.round)}`);
    within(t, "a print's red over the snow's", shaded[0] / lit[0], 0.4, 0.7);
    within(t, "a print's blue over its red", shaded[2] / shaded[0], 1.35, 1.9);

    const isometric = `${scene}&${at(place, 6, 220, -35)}&resume&${BARE}`;
    const [marked, unmarked] = [await view.show(isometric), await view.show(`${isometric}&trails=0`)];
    assert.deepEqual(await variants(view), []);
    within(
        t,
        "share of an isometric view that prints darken by 30 DN",
        marked.differs(unmarked, 30),
        0.002,
        0.03,
    );
});

check("trails: ruts neither swim nor break as the window moves", {}, async (view, t) => {
    // The map's texels wrap at each multiple of its side.
    const meadow = await findPlace(view, "meadow");
    const place = { x: 51.2 * Math.round(meadow.x / 51.2), y: meadow.y };
    const from = async (east, south) => {
        const eye = at({ x: place.x + east, y: place.y + south }, 2);
        const scene = `${SNOWED}&${eye}&tracks=${line(place, -6, 0, 6, 0)}&tracks_kind=wheels`;
        await settle(view, `${scene}&trails=0`);
        const unmarked = (await survey(view, place, 4)).channel(0);
        await settle(view, `${scene}&resume`);
        const tints = (await survey(view, place, 4)).channel(0).map((red, k) => 1 - red / unmarked[k]);
        const depths = await survey(view, place, 4, "result = vec4(trailDepth(scene_place.xz));");
        return { ...depths, tint: percentile(tints, 0.97) };
    };
    const near = await from(0, 0);
    const errors = [];
    for (let k = 256 * 176 + 112; k < 256 * 176 + 144; k++)
        errors.push(Math.abs(near.texels[k][0] / (await ask(view, near.place(k))).trail_m - 1));
    within(t, "share that a rut's floor is off the query's, across the seam", Math.max(...errors), 0, 0.01);

    const [moved, far] = [await from(11.3, -7.9), await from(19, 16)];
    const shifts = moved.channel(0).map((depth, k) => Math.abs(depth - near.texels[k][0]));
    within(t, "most that a depth changes as the window moves, m", percentile(shifts, 1), 0, 0.003);
    within(t, "share of red that ruts take", near.tint, 0.1, 0.8);
    within(t, "the same at the window's edge, over that", far.tint / near.tint, 0, 0.5);
});

/** In DN. It is averaged as light, since a mean of levels falls with any contrast. */
const meanLight = (picture) =>
    mean(picture.pixels().map((pixel) => luminance(pixel.map((dn) => dn ** 2.2)))) ** (1 / 2.2);

/** Runs `run` while grass and soil have the set of hummocks, in tiles of 1 m. */
async function withSets(view, run) {
    const files = await hummocks(view);
    try {
        for (const layer of ["grass", "soil"]) await giveSet(view, `layer=${layer}&tile_m=1`, files);
        await run();
    } finally {
        for (const layer of ["grass", "soil"]) await view.ask(`textures/clear?layer=${layer}`, "POST");
    }
}

check("textures: a set keeps the ground's mean, and leaves no trace", {}, async (view, t) => {
    const place = await findPlace(view, "meadow");
    // A narrow view has the footprints of a picture 1080 pixels high.
    const show = (up, more = "") =>
        view.show(`${NOON}&${at(place, up)},6.7&grass=0&shadows=0${more}&${BARE}`);
    const heights = [12, 40, 120, 600];
    const before = [];
    for (const up of heights) before.push(await show(up));
    await withSets(view, async () => {
        const shifts = [];
        for (const [k, up] of heights.entries()) {
            const picture = await show(up);
            if (k === 0) within(t, "share that a set changes", picture.differs(before[k], 2), 0.5, 1);
            shifts.push(meanLight(picture) - meanLight(before[k]));
        }
        t.diagnostic(`shifts from ${heights} m: ${shifts.map((dn) => dn.toFixed(2))}`);
        await giveSet(view, "layer=grass&own=1", {});
        const [red, green] = (await show(600)).mean();
        within(t, "red over green with the set's own colour", red / green, 1.1, 1.6);
        within(t, "most that the mean shifts, DN", Math.max(...shifts.map(Math.abs)), 0, 0.3);
    });
    assert.equal((await show(12)).differs(before[0]), 0);
    assert.deepEqual(await variants(view), []);
});

check("textures: hex tiles neither repeat nor seam, and their slopes turn with them", {}, async (view, t) => {
    const place = await findPlace(view, "meadow");
    await withSets(view, async () => {
        await settle(view, `${NOON}&${at(place, 2)}`);
        const main = await groundMain(view, "result = vec4(log(surface.albedo.g), surface.normal.xz, 1.0);");
        const drawn = await survey(view, place, 4, main);
        const shade = drawn.channel(0);
        const inner = [...shade.keys()].filter((k) => [k % 256, k >> 8].every((i) => i > 0 && i < 190));
        // Rows run northwards.
        for (const [axis, next, channel, sign] of [
            ["east", 1, 1, -1],
            ["north", 256, 2, 1],
        ]) {
            const slopes = (lag) =>
                inner.map((k) => shade[k + (lag + 1) * next] - shade[k + (lag - 1) * next]);
            const rises = inner.map((k) => sign * drawn.texels[k][channel]);
            within(t, `slopes with the heights, ${axis}`, correlation(slopes(0), rises), 0.7, 1);
            within(t, `likeness one tile ${axis}`, correlation(slopes(0), slopes(64)), -0.15, 0.15);
        }
        const close = (await survey(view, place, 1, main)).channel(0);
        const steps = inner.flatMap((k) => [1, 256].map((next) => Math.abs(close[k + next] - close[k])));
        within(t, "the largest step over the mean one", percentile(steps, 1) / mean(steps), 1, 12);
    });
});

check("textures: the panel takes a set's files, and says what is wrong with bad ones", {}, async (view) => {
    const { colour, normal } = await hummocks(view);
    const address = `/view?${NOON}&wait&quality=low&size=32x18&grass=0&shadows=0&${BARE}`;
    const { page } = await openPage(view.browser, view.studio, address);
    page.setDefaultTimeout(400_000);
    const give = async (files, words) => {
        const chosen = Object.entries(files).map(([name, buffer]) => ({
            name,
            buffer,
            mimeType: "image/png",
        }));
        await page.getByLabel("Pictures").setInputFiles(chosen);
        await page.getByText(words).waitFor();
    };
    try {
        await give({ "moss.png": colour.subarray(0, 300) }, "The colour map: this PNG file is cut short");
        await give(
            { "a.png": colour, "<b>.png": colour },
            "a.png and <b>.png both seem to be the colour map",
        );
        await give(
            { "rough_moss_diff_1k.png": colour, "Moss_NormalDX.png": normal },
            "Grass has: colour, normal.",
        );
        await page.getByRole("checkbox", { name: "green points down", checked: true }).waitFor();
        await page.getByRole("button", { name: "Remove" }).click();
        await page.getByRole("button", { name: "Remove" }).waitFor({ state: "hidden" });
        assert.deepEqual(await view.ask("textures/list"), {});
    } finally {
        await page.context().close();
        await view.ask("textures/clear?layer=grass", "POST");
    }
});
