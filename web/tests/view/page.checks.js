// Captures, the controls, and what the page does when something is missing.
import assert from "node:assert/strict";
import fs from "node:fs";
import { openPage } from "../harness.js";
import { check, deviation, luminance, within } from "./checks.js";

const said = (page, words) => page.getByRole("alert").getByText(words).waitFor();

check(
    "captures: an address gives the same picture, whatever came before",
    { quick: true },
    async (view, t) => {
        const [x, y] = (await view.ask("facts")).start_m;
        const address = `preset=Rain&hour=17.5&camera=${x},${y},60,20,-8&size=160x90`;
        const first = await view.show(address);
        const state = await view.ask("state");
        const other = await view.show(`preset=Clear&hour=9&camera=${x + 300},${y},20,200,-8&size=160x90`);
        const again = await view.show(address);
        within(t, "deviation of the picture, DN", deviation(first.pixels().map(luminance)), 3, 128);
        within(t, "share of another scene that differs", first.differs(other, 2), 0.5, 1);
        within(t, "share that differs by over 2 DN", first.differs(again, 2), 0, 0.006);
        within(
            t,
            "difference of the means, DN",
            luminance(first.mean()) - luminance(again.mean()),
            -0.05,
            0.05,
        );
        assert.deepEqual({ ...(await view.ask("state")), scene: state.scene, changes: state.changes }, state);
    },
);

check("page: without WebGL2 it says so", { quick: true }, async (view) => {
    const { page } = await openPage(view.browser, view.studio, "/view", {
        before: (each) =>
            each.addInitScript(() => (window.HTMLCanvasElement.prototype.getContext = () => null)),
    });
    await said(page, "The 3D view needs WebGL2");
    await page.context().close();
});

check("page: the controls work, and it outlives its server and its context", {}, async (view) => {
    const address = "/view?hour=9&preset=Clear&quality=low&size=96x54&plants=0&rocks=0";
    const { page, errors } = await openPage(view.browser, view.studio, address);
    page.setDefaultTimeout(300_000);
    const until = async (test) => {
        while (!(await page.evaluate(`window.thalweg.then(${test})`))) await page.waitForTimeout(200);
    };
    await until((own) => own.drawn.frames > 0);

    await page.getByRole("combobox", { name: "Sky" }).selectOption("Snow");
    await until((own) => own.stage.state.weather.preset === "Snow");
    await page.getByRole("button", { name: "Walk" }).click();
    await until((own) => own.rig.pose.mode === "walk");
    const [saved] = await Promise.all([
        page.waitForEvent("download"),
        page.getByRole("button", { name: "Save picture" }).click(),
    ]);
    assert.equal(fs.readFileSync(await saved.path()).readUInt32BE(16), 96);

    await page.evaluate(async () => {
        window.loser = (await window.thalweg).stage.renderer.getContext().getExtension("WEBGL_lose_context");
        window.loser.loseContext();
    });
    await said(page, "The graphics driver was reset");
    await Promise.all([page.waitForEvent("load"), page.evaluate(() => window.loser.restoreContext())]);
    await until((own) => own.drawn.frames > 0 && own.stage.state.weather.preset === "Snow");
    assert.deepEqual(errors, []);

    // The stream is asked for again when the tab's visibility changes, and then finds no server.
    await page.route("**/view/api/**", (route) => route.abort());
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await said(page, "The studio has stopped answering");
    await page.unroute("**/view/api/**");
    await page.getByRole("alert").waitFor({ state: "hidden" });
    await page.context().close();
});
