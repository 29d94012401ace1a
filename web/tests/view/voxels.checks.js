// Digging, filling and live erosion on the voxel ground. See docs/live.md.
import assert from "node:assert/strict";
import { openPage } from "../harness.js";
import { check, within } from "./checks.js";

const NOON = "preset=Clear&hour=12&size=128x128";

/** The worst gap between the drawn ground and the runtime's at places of the world, in metres. */
async function worstGap(view, page, places) {
    const drawn = await page.evaluate(async (all) => {
        const { stage } = await window.thalweg;
        return all.map(([x, y]) => stage.heightAt(x - stage.origin.x, y - stage.origin.z));
    }, places);
    const asked = await Promise.all(places.map(([x, y]) => view.ask(`query?x=${x}&y=${y}`)));
    return {
        gap: Math.max(...asked.map(({ live_ground_m }, k) => Math.abs(live_ground_m - drawn[k]))),
        moved: Math.max(...asked.map(({ live_ground_m, ground_m }) => Math.abs(live_ground_m - ground_m))),
    };
}

/** A lattice of 7 by 7 round a place. */
function lattice(x, y, step) {
    return Array.from({ length: 49 }, (_, k) => [
        x + step * ((k % 7) - 3),
        y + step * (Math.floor(k / 7) - 3),
    ]);
}

check(
    "voxels: a hole shows, and the join with the height field does not",
    { quick: true },
    async (view, t) => {
        const [x, y] = (await view.ask("facts")).start_m.map(Math.round);
        const asked = [];
        const note = (request) => request.url().includes("/api/live") && asked.push(request);
        view.page.on("request", note);
        // The join is a circle of 720 m, which all but fills the picture.
        const above = `${NOON}&mode=ortho&camera=${x},${y},1600,0,-90`;
        const plain = await view.show(above);
        view.page.off("request", note);
        within(t, "requests for voxels before any edit", asked.length, 0, 0);

        const dug = await view.show(`${above}&dig=${x},${y},0,60`);
        within(t, "share of the hole that differs", dug.differs(plain, 8, [0.48, 0.48, 0.52, 0.52]), 0.5, 1);
        const onJoin = Array.from({ length: 360 }, (_, k) =>
            [Math.cos, Math.sin].map((wave) => Math.floor(64 + (720 / 12.5) * wave((k * Math.PI) / 180))),
        );
        const step = (at) =>
            Math.max(...dug.at(...at).map((value, c) => Math.abs(value - plain.at(...at)[c])));
        within(
            t,
            "share of the join that differs by over 8 DN",
            onJoin.filter((at) => step(at) > 8).length / 360,
            0,
            0.01,
        );
        const { gap, moved } = await worstGap(view, view.page, [[x, y]]);
        within(t, "depth of the hole, m", moved, 59.9, 60.1);
        within(t, "its drawn floor from the runtime's, m", gap, 0, 0.05);
    },
);

check("voxels: erosion is drawn as the runtime has it, and alike each time", {}, async (view, t) => {
    const [x, y] = (await view.ask("facts")).start_m.map(Math.round);
    const here = `${NOON}&camera=${x},${y},30,20,-30`;
    const eroding = `${here}&beats=40&strength=100`;
    const plain = await view.show(here);
    const eroded = await view.show(eroding);
    const { gap, moved } = await worstGap(view, view.page, lattice(x, y, 9));
    within(t, "most that the land moved, m", moved, 1, 100);
    within(t, "drawn ground from the runtime's, m", gap, 0, 0.05);
    within(t, "share that erosion changes", eroded.differs(plain, 8), 0.1, 1);
    t.diagnostic(`with none: ${plain.drawn.triangles} triangles, ${plain.drawn.calls} calls`);
    within(t, "triangles", eroded.drawn.triangles, 1, 1.5e6);
    within(t, "draw calls", eroded.drawn.calls, 1, 300);

    await view.show(`${NOON}&camera=${x + 500},${y},30,20,-30&resume`);
    within(
        t,
        "share that differs on coming back",
        eroded.differs(await view.show(`${here}&resume`), 2),
        0,
        0.006,
    );
    within(t, "share that differs in a new scene", plain.differs(await view.show(here), 2), 0, 0.006);
});

check("voxels: mistakes in an address are refused with their cure", {}, async (view) => {
    const { scene } = await view.ask("state");
    for (const [query, words] of [
        ["dig=1,2,3", /east,south,up,radius/],
        ["fill=1,2,0,900", /from 0.5 to 60/],
        ["dig=1,2,0,x", /Give a number/],
        ["beats=-1", /from 0 to 2000/],
        ["erosion=lots", /off, weather or downpour/],
        ["strength=101", /from 0 to 100/],
    ]) {
        await assert.rejects(view.ask(`scene?x=0&y=0&z=0&${query}`, "POST"), words);
    }
    await assert.rejects(view.ask("use?dig_along=9,9,5000,9,9,5001", "POST"), /no ground that way/);
    assert.equal((await view.ask("state")).scene, scene);
});

check("voxels: a click digs, and erosion goes on while it is watched", {}, async (view, t) => {
    const [x, y] = (await view.ask("facts")).start_m.map(Math.round);
    const cheap = "quality=low&size=64x40&clouds=0&water=0&plants=0&rocks=0";
    const address = `/view?preset=Clear&hour=12&mode=orbit&camera=${x},${y},40,0,-90&${cheap}`;
    const { page, errors } = await openPage(view.browser, view.studio, address);
    page.setDefaultTimeout(300_000);
    const until = async (test) => {
        for (let tries = 0; !(await page.evaluate(`window.thalweg.then(${test})`)); tries++) {
            assert.ok(tries < 2000, `It never came that ${test}`);
            await page.waitForTimeout(300);
        }
    };
    const pause = async () => {
        await page.getByRole("button", { name: "Pause" }).click();
        await until((own) => !own.stage.state.running && own.parts.every((part) => part.ready()));
    };
    await until((own) => own.drawn.frames > 0);

    await page.getByRole("button", { name: "Dig" }).click();
    await page.getByRole("combobox", { name: "Edits" }).selectOption("natural");
    await until((own) => own.stage.state.live.policy === "natural");
    await page.mouse.click(640, 400);
    await page.getByText("0 beats, 1 edit.").waitFor();
    await pause();
    const dug = await worstGap(view, page, [[x, y]]);
    within(t, "depth of a click's hole, m", dug.moved, 2.5, 3.5);
    within(t, "its drawn floor from the runtime's, m", dug.gap, 0, 0.05);

    await page.getByRole("combobox", { name: "Erosion" }).selectOption("downpour");
    await page.getByRole("slider", { name: "Strength" }).fill("100");
    await until((own) => own.stage.state.live.beats >= 12);
    await pause();
    const eroded = await worstGap(view, page, lattice(x + 5, y + 5, 10));
    within(t, "most that the land moved, m", eroded.moved, 0.5, 100);
    within(t, "streamed ground from the runtime's, m", eroded.gap, 0, 0.25);
    assert.deepEqual(errors, []);
    await page.context().close();
});
