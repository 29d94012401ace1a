import assert from "node:assert/strict";
import { openPage } from "../harness.js";
import { check, within } from "./checks.js";

const onGlobe = { world: "globe", quick: true };

check("globe: land is drawn where the heights have it", onGlobe, async (view, t) => {
    const agreed = [];
    for (const camera of ["15,-5,3.9", "-20,179,3.9"]) {
        const picture = await view.show(`camera=${camera}&layer=koppen&size=160x160`);
        const samples = await view.page.evaluate(async () => {
            const globe = await window.thalweg;
            return Array.from({ length: 400 }, (_, i) => {
                const [x, y] = [40 + 4 * (i % 20), 40 + 4 * Math.floor(i / 20)];
                const place = globe.placeAt((x + 0.5) / 80 - 1, 1 - (y + 0.5) / 80);
                return { x, y, land: globe.heights.at(...place) > 0 };
            });
        });
        assert.ok(samples.some(({ land }) => land) && samples.some(({ land }) => !land));
        // That map's sea is a pale grey, and none of its classes is.
        const isSea = (pixel) => Math.min(...pixel) > 195;
        agreed.push(...samples.filter(({ x, y, land }) => land !== isSea(picture.at(x, y))));
    }
    within(t, "share that agrees", agreed.length / 800, 0.93, 1);
});

check("globe: it turns, shows a layer with its key, and outlives its context", onGlobe, async (view) => {
    const { page, errors } = await openPage(view.browser, view.studio, "/view?camera=0,0,3.9&size=96x64");
    const eye = () => page.evaluate(async () => (await window.thalweg).eye);
    await page.getByLabel("Show").selectOption("Plates");
    await page.getByRole("img", { name: "The layer's key" }).waitFor();
    await page.mouse.move(500, 300);
    await page.mouse.down();
    await page.mouse.move(400, 300, { steps: 2 });
    await page.mouse.up();
    const turned = (await eye()).longitude_deg;
    assert.ok(turned > 5, `It turned by ${turned}°`);

    await page.evaluate(async () => {
        window.loser = (await window.thalweg).renderer.getContext().getExtension("WEBGL_lose_context");
        window.loser.loseContext();
    });
    await page.getByRole("alert").getByText("The graphics driver was reset").waitFor();
    await Promise.all([page.waitForEvent("load"), page.evaluate(() => window.loser.restoreContext())]);
    assert.ok(Math.abs((await eye()).longitude_deg - turned) < 0.01);
    assert.equal(await page.getByLabel("Show").inputValue(), "plates");
    assert.deepEqual(errors, []);
    await page.context().close();
    await assert.rejects(view.ask("globe/layer?name=../meta"), /has no layer/);
});
