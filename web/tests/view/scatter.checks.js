// Rocks, trees and shrubs. The places are the default world's.
import assert from "node:assert/strict";
import { check, luminance, mean, within } from "./checks.js";

const PLAIN = "preset=Clear&hour=13&clouds=0&water=0&particles=0&grass=0";
const TALUS = "4424,9566";
const SPRUCES = "5760,8320";
const OAKS = "10880,10880";

/**
 * Runs in the page. It moves the camera ahead by `stride_m` for each of `steps`, and gives for each what the GPU
 * made of the frame's list. Nothing is drawn but the list and the plants.
 */
async function listsAlong({ address, steps, stride_m }) {
    const view = await window.thalweg;
    const { stage } = view;
    const { seats, rocks, plants } = view.parts.find((part) => part.seats);
    const gl = stage.renderer.getContext();
    const read = (attachment) => {
        const floats = new Float32Array(4096 * Math.ceil(seats.count / 1024));
        stage.renderer.setRenderTarget(seats.target);
        gl.readBuffer(gl.COLOR_ATTACHMENT0 + attachment);
        gl.readPixels(0, 0, 1024, floats.length / 4096, gl.RGBA, gl.FLOAT, floats);
        gl.readBuffer(gl.COLOR_ATTACHMENT0);
        return floats;
    };
    await view.goTo(new URLSearchParams(`${address}&size=32x18`));
    const frames = [];
    stage.capturing = true;
    for (let step = 0; step < steps; step++) {
        do {
            await new Promise((go) => setTimeout(go, step > 0 ? 0 : 30));
            view.update(stage.state.seconds);
        } while (view.link.changes < stage.state.changes || !view.parts.every((part) => part.ready()));
        view.parts.find((part) => part.seats).prepare();
        const [places, weather, states] = [0, 1, 2].map(read);
        const things = [];
        for (let at = 0; at < 4 * seats.count; at += 4) {
            // A far wood is sampled, by a rule that holds from frame to frame.
            const sampled = seats.words[at] % 41 === 0;
            if (places[at + 3] > 1.5 && !sampled) continue;
            const [x, y, z, away] = places.subarray(at, at + 4);
            const isRock = at < 4 * (seats.count - plants.drawn.meshes - plants.drawn.impostors);
            const isMesh = !isRock && at < 4 * (seats.count - plants.drawn.impostors);
            const whole_m = isRock
                ? 4 * (1 - (seats.words[at + 2] >>> 24) / 255) ** 2
                : 48 * ((seats.words[at + 3] & 255) / 255) ** 2;
            things.push({
                name: `${seats.words[at]} ${seats.words[at + 1]} ${isMesh}`,
                place: [x + stage.origin.x, z + stage.origin.z, y],
                off_m: y - stage.heightAt(x, z),
                whole_m,
                shown: isRock
                    ? states[at + 3]
                    : isMesh
                      ? Math.min(Math.max(10 * (1 - away), 0), 1)
                      : states[at] / whole_m,
                // What has only just come near enough to be listed here has not popped.
                seen:
                    (sampled || away < 1.3) &&
                    stage.camera.position
                        .clone()
                        .set(x, y, z)
                        .project(stage.camera)
                        .toArray()
                        .every((side) => Math.abs(side) < 1),
                wind: [weather[at], weather[at + 1]],
            });
        }
        frames.push({
            things,
            rocks: rocks.drawn,
            plants: plants.drawn,
            eye: view.rig.pose.anchor.toArray(),
        });
        const ahead = stage.camera.getWorldDirection(stage.focus.clone());
        view.rig.pose.anchor.addScaledVector(ahead, stride_m);
    }
    stage.capturing = false;
    return frames;
}

const lists = (view, address, steps = 1, stride_m = 0) =>
    view.page.evaluate(listsAlong, { address: `${PLAIN}&${address}`, steps, stride_m });
const most = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const least = (values) => -most(values.map((value) => -value));

/** The most that anything in view gains or loses of its whole size between two frames. */
function greatestStep(frames) {
    return most(
        frames.slice(1).flatMap(({ things }, step) => {
            const before = new Map(frames[step].things.map(({ name, shown }) => [name, shown]));
            return things
                .filter(({ seen }) => seen)
                .map(({ name, shown }) => Math.abs(shown - (before.get(name) ?? 0)));
        }),
    );
}

/** The places and lengths of the runtime's rocks within `reach_m` of a place, from its own tiles. */
async function rocksRound(view, [east, south], layer, side_m, reach_m) {
    const rocks = [];
    const line = (at) => Math.floor(at / side_m);
    for (let y = line(south - reach_m); y <= line(south + reach_m); y++) {
        for (let x = line(east - reach_m); x <= line(east + reach_m); x++) {
            const response = await view.studio.fetch(`/view/api/scatter/tile?layer=${layer}&x=${x}&y=${y}`);
            const bytes = Buffer.from(await response.arrayBuffer());
            for (let at = 16; at < bytes.length; at += 16) {
                const across = (word) => bytes.readUIntLE(at + 4 * word, 3) / 1024;
                const up = bytes.readFloatLE(0) + bytes.readUInt16LE(at + 8) / 16;
                rocks.push({
                    place: [across(0), up, across(1)],
                    length_m: 4 * (1 - bytes[at + 11] / 255) ** 2,
                });
            }
        }
    }
    return rocks;
}

/** The mean colour of the pixels that differ from those of a picture without the subject, and their share. */
function subjectOf(picture, without) {
    const bare = without.pixels();
    const own = picture
        .pixels()
        .filter((pixel, at) => pixel.some((level, k) => Math.abs(level - bare[at][k]) > 6));
    return {
        colour: [0, 1, 2].map((k) => mean(own.map((pixel) => pixel[k]))),
        share: own.length / bare.length,
    };
}

const apart = (a, b) => most(a.map((level, k) => Math.abs(level - b[k])));

check("rocks: rocks are drawn, and have a switch", { quick: true }, async (view, t) => {
    const address = `${PLAIN}&camera=${TALUS},3,0,-15&size=96x54&shadows=0&plants=0`;
    const without = await view.show(`${address}&rocks=0`);
    within(t, "share of rocks", subjectOf(await view.show(`${address}&resume`), without).share, 0.05, 0.3);
    await assert.rejects(view.ask("scatter/tile?layer=moss&x=0&y=0"), /layer is "moss". Choose from trees/);
});

check("plants: a wood is drawn, and has a switch", { quick: true }, async (view, t) => {
    const address = `${PLAIN}&camera=${SPRUCES},70,0,-70,30&size=64x36&shadows=0&rocks=0`;
    const without = await view.show(`${address}&plants=0`);
    const { share, colour } = subjectOf(await view.show(`${address}&resume`), without);
    within(t, "share of trees", share, 0.3, 1);
    within(t, "their R/G", colour[0] / colour[1], 0.5, 0.95);
});

check("rocks: every rock in range of a talus camera is drawn", {}, async (view, t) => {
    const [{ things, rocks, eye }] = await lists(view, `camera=${TALUS},3,0,-15&plants=0`);
    const centre = [eye[0], eye[2]];
    const all = [
        ...(await rocksRound(view, centre, "stones", 64, 100)),
        ...(await rocksRound(view, centre, "boulders", 128, 360)),
    ];
    const inRange = all.filter(
        ({ place, length_m }) => Math.hypot(...place.map((at, k) => at - eye[k])) < 100 * length_m,
    );
    within(t, "rocks around the camera", inRange.length, 800, 8000);
    const drawn = new Set(
        things.map(({ place }) => `${Math.round(place[0] * 1024)} ${Math.round(place[1] * 1024)}`),
    );
    // The camera looks north, and 15° down.
    const ahead = inRange.filter(({ place }) => {
        const [east, up, north] = [place[0] - eye[0], place[1] - eye[1], eye[2] - place[2]];
        return Math.abs(east) < 0.6 * north && Math.abs(Math.atan2(up, north) + 0.26) < 0.35;
    });
    within(t, "rocks ahead", ahead.length, 20, Infinity);
    assert.deepEqual(
        ahead.filter(({ place }) => !drawn.has(`${place[0] * 1024} ${place[2] * 1024}`)),
        [],
    );
    assert.ok(
        rocks.every((count) => count > 0),
        `The meshes have ${rocks} rocks`,
    );
});

check("rocks: no rock floats or pops in a glide at 8 m/s", {}, async (view, t) => {
    const frames = await lists(view, `camera=${TALUS},4,0,0&plants=0`, 45, 8 / 30);
    within(
        t,
        "furthest from the drawn ground, m",
        most(frames.flatMap(({ things }) => things.map(({ off_m }) => Math.abs(off_m)))),
        0,
        0.01,
    );
    within(t, "greatest change of scale in a frame", greatestStep(frames), 0.01, 0.1);
});

check("rocks: an orthographic view drops the rocks that are too small for it", {}, async (view, t) => {
    const smallest = async (height_m) =>
        least(
            (await lists(view, `mode=ortho&camera=${TALUS},${height_m},0,-35&plants=0`))[0].things.map(
                ({ whole_m }) => whole_m,
            ),
        );
    within(t, "smallest in an 18 m view, m", await smallest(18), 0.24, 0.27);
    const threshold = await view.page.evaluate(
        async () => (await window.thalweg).parts.find((part) => part.seats).ranges.leastRock_m,
    );
    within(t, "its threshold, m", threshold, 0.15, 0.165);
    within(t, "smallest in a 60 m view, m", await smallest(60), 0.5, 0.55);
});

check("rocks: every mesh has the same tones, and rocks take the grade", {}, async (view, t) => {
    const address = `${PLAIN}&camera=${TALUS},3,0,-25&plants=0&shadows=0&size=192x108`;
    const without = await view.show(`${address}&rocks=0`);
    const subjects = [];
    for (const mesh of [0, 1, 2])
        subjects.push(subjectOf(await view.show(`${address}&rock_mesh=${mesh}&resume`), without));
    within(t, "share of rocks", subjects[0].share, 0.02, 0.6);
    within(t, "1280 against 320 triangles, DN", apart(subjects[0].colour, subjects[1].colour), 0, 1.5);
    within(t, "1280 against 80 triangles, DN", apart(subjects[0].colour, subjects[2].colour), 0, 3);
    const tinted = `${address}&tint=1,0.5,0.5&resume`;
    const [red, green] = subjectOf(await view.show(tinted), await view.show(`${tinted}&rocks=0`)).colour;
    within(t, "R/G under a red tint", red / green, 1.25, 2);
});

check("plants: none floats or pops in a flight at 30 m/s", {}, async (view, t) => {
    const frames = await lists(view, `camera=${SPRUCES},30,20,-15&rocks=0`, 12, 1);
    const { things, plants } = frames[0];
    assert.ok(plants.meshes > 50 && plants.impostors > 5000, JSON.stringify(plants));
    within(t, "furthest from the drawn ground, m", most(things.map(({ off_m }) => Math.abs(off_m))), 0, 0.05);
    within(t, "greatest change in a frame", greatestStep(frames), 0.01, 0.35);
});

/** What a picture would take. Its instanced draws are counted but left out, which saves most of the time. */
async function costOf(view, address) {
    const context = await view.page.evaluateHandle(async () =>
        (await window.thalweg).stage.renderer.getContext(),
    );
    await context.evaluate((gl) => void (gl.drawElementsInstanced = () => undefined));
    try {
        return (await view.show(address)).drawn;
    } finally {
        await context.evaluate((gl) => delete gl.drawElementsInstanced);
    }
}

check("plants: triangles, draw calls and memory stay in their budgets", {}, async (view, t) => {
    for (const camera of [
        `${SPRUCES},1.7,20,10`,
        `${SPRUCES},60,20,-14`,
        `${OAKS},25,300,-5`,
        `${TALUS},3,0,-15`,
        `${SPRUCES},900,200,-30`,
    ]) {
        const address = `${PLAIN}&camera=${camera}&size=32x18`;
        const drawn = await costOf(view, address);
        const held = await view.page.evaluate(async () => {
            const { rocks, plants } = (await window.thalweg).parts.find((part) => part.seats);
            return [...rocks.layers, ...plants.layers].reduce((sum, layer) => sum + layer.bytes, 0);
        });
        const bare = await costOf(view, `${address}&plants=0&rocks=0&resume`);
        within(t, `triangles at ${camera}`, drawn.triangles - bare.triangles, 20_000, 750_000);
        within(t, "draw calls", drawn.calls - bare.calls, 3, 120);
        within(t, "tiles, MB", held / 1e6, 0.05, 30);
    }
});

check("plants: meshes, impostors and the ground's own woods agree", {}, async (view, t) => {
    for (const place of [SPRUCES, OAKS]) {
        const near = `${PLAIN}&rocks=0&size=128x72&camera=${place},60,20,-40`;
        const meshes = await view.show(near);
        const impostors = await view.show(`${near}&plant_meshes=0&resume`);
        assert.ok(meshes.differs(impostors, 6) > 0.3);
        within(t, "meshes against impostors, DN", apart(meshes.mean(), impostors.mean()), 0, 6);
        const far = `${PLAIN}&rocks=0&size=128x72&resume&camera=${place},1700,20,-90,15`;
        const [trees, painted] = [await view.show(far), await view.show(`${far}&plants=0`)];
        assert.ok(trees.differs(painted, 6) > 0.1);
        within(t, "impostors against painted woods, DN", apart(trees.mean(), painted.mean()), 0, 8);
    }
});

check("plants: they sway with the runtime's wind", {}, async (view, t) => {
    const camera = `camera=${OAKS},45,20,-25&rocks=0&shadows=0`;
    const stirred = async (preset) => {
        await view.show(`${PLAIN.replace("Clear", preset)}&${camera}&size=128x72`);
        const [a, b] = await view.page.evaluate(async () => {
            const view = await window.thalweg;
            const { plants } = view.parts.find((part) => part.seats);
            return [0, 0.1].map((later) => {
                view.stage.uniforms.seconds.value = view.stage.state.seconds + later;
                plants.draw();
                const albedos = new Uint8Array(4 * 128 * 72);
                view.stage.renderer.readRenderTargetPixels(plants.foliage.target, 0, 0, 128, 72, albedos);
                return [...albedos];
            });
        });
        return mean(a.map((level, at) => Math.abs(level - b[at])));
    };
    const calm = await stirred("Fog");
    within(
        t,
        "motion in a thunderstorm against that in fog",
        (await stirred("Thunderstorm")) / calm,
        2,
        Infinity,
    );

    const [{ things }] = await lists(view, `${camera}&resume`);
    const { wind_m_s } = (await view.ask("state")).weather;
    const along = things.map(
        ({ wind }) => (wind[0] * wind_m_s[0] + wind[1] * wind_m_s[1]) / Math.hypot(...wind_m_s) ** 2,
    );
    within(t, "the wind that they feel against the weather's", mean(along), 0.75, 1.25);
    within(t, "the spread of its gusts", most(along) - least(along), 0.2, 2);
});

check("plants: they darken when wet, take snow and follow the season", {}, async (view, t) => {
    const show = async (place, scene) =>
        (await view.show(`${PLAIN}&rocks=0&size=96x54&camera=${place},50,20,-25,30&${scene}`)).mean();
    const summer = await show(OAKS, "date=2026-07-10");
    within(
        t,
        "wet less dry, DN",
        luminance(await show(OAKS, "date=2026-07-10&soak=6,Rain")) - luminance(summer),
        -20,
        -3,
    );
    within(t, "R/G in July", summer[0] / summer[1], 0.6, 0.95);
    const autumn = await show(OAKS, "date=2026-10-12");
    within(t, "R/G in October", autumn[0] / autumn[1], 1.05, 1.8);
    const [winter, needles] = [await show(OAKS, "date=2026-01-20"), await show(SPRUCES, "date=2026-01-20")];
    within(t, "R/G of bare oaks", winter[0] / winter[1], 0.97, 1.4);
    within(t, "R/G of spruces in January", needles[0] / needles[1], 0.5, 0.95);
    const blue = (await show(SPRUCES, "date=2026-01-20&soak=8,Snow"))[2] - needles[2];
    within(t, "blue of spruces with snow less without, DN", blue, 25, 200);
});

check("plants: a new road clears them", {}, async (view, t) => {
    const onRoad = async (path) =>
        (await lists(view, `camera=${SPRUCES},40,0,-90&rocks=0${path}`))[0].things.filter(
            ({ place }) => Math.abs(place[0] - 5760) < 40 && Math.abs(place[1] - 8320) < 4,
        ).length;
    within(t, "plants there before", await onRoad(""), 2, Infinity);
    assert.equal(await onRoad("&path=5700,8320,5820,8320&path_width=8"), 0);
    within(t, "and when it has gone", await onRoad(""), 2, Infinity);
});
