// The studio from end to end: the real program, and its page in a real browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { openPage, root, startBrowser, startStudio } from "./harness.js";
import {
    button,
    choose,
    drag,
    eventually,
    hash,
    moveTo,
    PATIENCE_MS,
    press,
    previewed,
    screenOf,
    setBrush,
    sheetOf,
    startBlank,
    still,
    type,
} from "./studio-user.js";

const ISLAND = { km: 3, width: 300, height: 300 };
/** Its last column of tiles is narrow, as the Earth's is. */
const PLANET = { km: 3, width: 530, height: 270, wraps: true };

let launched;
after(async () => (await launched)?.close());

/** The window is small, because it is drawn in software. */
async function visit(studio, options = {}) {
    const browser = await (launched ??= startBrowser());
    const opened = await openPage(browser, studio, "/", {
        viewport: { width: 960, height: 520 },
        reducedMotion: "reduce",
        ...options,
    });
    opened.page.setDefaultTimeout(PATIENCE_MS);
    return opened;
}

/** A test with a server and a page of its own, in which the console must stay silent. */
function scenario(name, options, body) {
    test(name, async () => {
        const studio = await startStudio();
        const { page, errors } = await visit(studio, options);
        try {
            await body({ studio, page, errors, project: path.join(studio.cwd, "island") });
            assert.deepEqual(errors, []);
        } finally {
            await page.context().close();
            await studio.stop();
        }
    });
}

const json = async (studio, route) => (await studio.fetch(`/api/${route}`)).json();
const sheetHash = async (studio, name) => hash(await sheetOf(studio, name));
const hasSheet = (studio, wanted, name) =>
    eventually(async () => assert.equal(await sheetHash(studio, name), wanted));
const colourAt = ({ rgba, width }, x, y) => rgba.readUIntBE(4 * (y * width + x), 3);
const says = (page, part, pattern) =>
    page.locator(`[data-part=${part}]`).filter({ hasText: pattern }).waitFor();

/** Makes an edit, and waits until the server has it. */
async function edited(studio, act) {
    const { revision } = await json(studio, "status");
    await act();
    await eventually(async () => assert.notEqual((await json(studio, "status")).revision, revision));
}

/** How many colours there are round the middle of the canvas: one for flat paint, and many for relief. */
async function shades(page) {
    const screen = await screenOf(page);
    const at = (i) =>
        colourAt(screen, (screen.width >> 1) - 15 + (i % 30), (screen.height >> 1) - 15 + Math.floor(i / 30));
    return new Set(Array.from({ length: 900 }, (_, i) => at(i))).size;
}

/** Runs in the page. Each stroke is a tool's key, a size, and points with their pressures. */
function paintStrokes(canvas, strokes) {
    const box = canvas.getBoundingClientRect();
    const size = document.querySelector("[aria-label='Brush size in pixels']");
    for (const { keys, pixels, points } of strokes) {
        for (const key of keys) canvas.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        size.value = pixels;
        size.dispatchEvent(new Event("change"));
        const send = (name, [x, y, pressure]) => {
            const place = { clientX: box.x + box.width / 2 + x, clientY: box.y + box.height / 2 + y };
            canvas.dispatchEvent(new PointerEvent(name, { ...place, pressure, pointerType: "pen" }));
        };
        points.forEach((point, i) => send(i === 0 ? "pointerdown" : "pointermove", point));
        send("pointerup", points.at(-1));
    }
}

scenario(
    "paint an island, see its relief, undo, save, reopen, bake, compare and export",
    {},
    async ({ studio, page, project }) => {
        await startBlank(page, ISLAND);
        await page.getByText("Paint some land").waitFor();
        await choose(page, "mountains");
        await setBrush(page, 130);
        await edited(studio, () => drag(page, [-50, 20], [0, 0], [50, -20]));
        await moveTo(page, [0, 0]);
        await previewed(page);
        assert.ok((await shades(page)) > 100);
        await says(page, "read-out", /mountains\d{2,} m high/);
        const island = await sheetHash(studio);

        await edited(studio, () => drag(page, [-120, -120]));
        assert.notEqual(await sheetHash(studio), island);
        await press(page, "Control+z");
        await hasSheet(studio, island);
        await press(page, "Control+s");
        await says(page, "saved", /^Saved$/);

        const again = await startStudio([project]);
        const { page: reopened, errors } = await visit(again);
        try {
            assert.equal(await sheetHash(again), island);
            await previewed(reopened);
            const bake = (name) => reopened.getByRole("region", { name });
            await button(reopened.getByRole("banner"), "Bake").click();
            await bake("Bake 001").waitFor();
            await edited(again, () => press(reopened, "r"));
            // The view has tests of its own, so here it is only asked which world it would show.
            await reopened.evaluate(() => (window.open = (address) => (window.opened = address)));
            const viewed = async () => {
                const address = await (await reopened.waitForFunction(() => window.opened)).jsonValue();
                await reopened.evaluate(() => (window.opened = ""));
                return [address, (await (await again.fetch("/view/api/facts")).json()).seed];
            };
            await button(reopened.getByRole("banner"), "3D").click();
            await button(reopened, "Bake and view").click();
            assert.deepEqual(await viewed(), ["/view", (await json(again, "bakes"))[0].seed]);
            await button(bake("Bake 002"), "Compare").click();
            await previewed(reopened);
            const sides = [];
            for (const key of ["Home", "End"]) {
                await reopened.getByRole("slider", { name: "Divide" }).press(key);
                assert.ok((await shades(reopened)) > 100);
                sides.push(hash((await screenOf(reopened)).rgba));
            }
            assert.notEqual(sides[0], sides[1]);

            await button(bake("Bake 002"), "Tiles").click();
            await bake("Bake 002").getByText("has tiles").waitFor();
            await button(bake("Bake 002"), "Export…").click();
            await reopened.getByLabel("Make a folder for").selectOption("Godot");
            await button(reopened, "Export").click();
            await bake("Bake 002").getByText("Godot").waitFor();
            assert.ok(fs.existsSync(path.join(project, "Bake_002/export/godot/export.json")));

            await button(bake("Bake 001"), "Show").click();
            await reopened.mouse.move(300, 250);
            await reopened.mouse.wheel(0, -240);
            await still(reopened);
            await button(reopened.getByRole("banner"), "3D").click();
            const [address, seed] = await viewed();
            assert.match(address, /^\/view\?mode=orbit&camera=\d+,\d+,/);
            assert.equal(seed, (await json(again, "bakes"))[1].seed);
            assert.deepEqual(errors, []);
        } finally {
            await reopened.context().close();
            await again.stop();
        }
    },
);

/** A GPU that takes no texture wider than a tile, so that the planet lies on six. */
const smallGpu = (page) =>
    page.addInitScript(() => {
        const { prototype } = WebGL2RenderingContext;
        const ask = prototype.getParameter;
        prototype.getParameter = function (name) {
            return name === this.MAX_TEXTURE_SIZE ? 256 : ask.call(this, name);
        };
    });

scenario(
    "200 strokes across the seam are drawn exactly, outlive the GPU, and undo",
    { before: smallGpu },
    async ({ studio, page }) => {
        await startBlank(page, PLANET);
        await button(page, "Paint").click();
        await press(page, "1");
        await still(page);
        const [blank, blankScreen] = [await sheetHash(studio), hash((await screenOf(page)).rgba)];

        let state = 5;
        const between = (low, high) =>
            low + ((high - low) * (state = (state * 48271) % 2147483647)) / 2147483647;
        const strokes = Array.from({ length: 200 }, (_, i) => {
            const x = i % 2 ? between(-300, 300) : (i % 4 ? -1 : 1) * (PLANET.width / 2) + between(-20, 20);
            const y = between(-140, 140);
            const points = [0, 1, 2, 3].map(() => [
                x + between(-40, 40),
                y + between(-40, 40),
                between(0, 1),
            ]);
            return { keys: [".", "bbbbbbblge"[i % 10]], pixels: Math.round(between(1, 9) ** 2), points };
        });
        await page.locator("canvas").evaluate(paintStrokes, strokes);

        // The canvas is wider than the world, so this covers the seam too.
        const { classes } = (await json(studio, "state")).project;
        const screen = await screenOf(page);
        const [left, top] = [(screen.width - PLANET.width) / 2, (screen.height - PLANET.height) / 2];
        const colours = classes.map(({ color }) => parseInt(color.slice(1), 16));
        const painted = await eventually(async () => {
            const sheet = await sheetOf(studio);
            for (let y = 0; y < PLANET.height; y++) {
                for (let x = 0; x < screen.width; x++) {
                    const byte = sheet[y * PLANET.width + ((x - left + PLANET.width) % PLANET.width)];
                    if (colourAt(screen, x, top + y) !== colours[byte])
                        assert.fail(`${x}, ${y} is not class ${byte}`);
                }
            }
            return hash(sheet);
        });
        assert.notEqual(painted, blank);

        const gpu = await page
            .locator("canvas")
            .evaluateHandle((canvas) => canvas.getContext("webgl2").getExtension("WEBGL_lose_context"));
        await gpu.evaluate((extension) => extension.loseContext());
        await page.getByText("The graphics card was reset").waitFor();
        await gpu.evaluate((extension) => extension.restoreContext());
        await page.getByText("The graphics card was reset").waitFor({ state: "hidden" });
        assert.equal(hash((await screenOf(page)).rgba), hash(screen.rgba));

        const exhaust = (name) =>
            button(page, name).evaluate((control) => {
                while (!control.disabled) control.click();
            });
        await exhaust("Undo");
        await hasSheet(studio, blank);
        assert.equal(hash((await screenOf(page)).rgba), blankScreen);
        await exhaust("Redo");
        assert.equal(hash((await screenOf(page)).rgba), hash(screen.rgba));
        await hasSheet(studio, painted);
    },
);

scenario("a closed tab and a killed server lose nothing", {}, async ({ studio, page, project }) => {
    await startBlank(page, ISLAND);
    await edited(studio, () => drag(page, [-60, 0], [60, 0]));
    const first = await sheetHash(studio);
    await button(page, "Paint").click();
    await moveTo(page, [0, 0]);
    const seen = hash((await screenOf(page)).rgba);
    await page.close();

    const { page: second } = await visit(studio);
    await says(second, "saved", "Unsaved");
    await button(second, "Paint").click();
    assert.equal(hash((await screenOf(second)).rgba), seen);

    // It dies in the middle of a stroke.
    await moveTo(second, [0, -80]);
    await second.mouse.down();
    await studio.stop("SIGKILL");
    await moveTo(second, [0, 80]);
    await second.mouse.up();
    await second.getByText("server has stopped").waitFor();
    const both = hash((await screenOf(second)).rgba);
    assert.notEqual(both, seen);

    const again = await startStudio([project, "--port", new URL(studio.origin).port]);
    try {
        assert.equal(await sheetHash(again), first);
        // Opening the new address gives the browser the new token, and the old tab then sends its stroke.
        const third = await second.context().newPage();
        await third.request.get(again.url());
        await third.goto(again.origin);
        await third.getByText("Unsaved work from last time").waitFor();
        await button(third, "Paint").click();
        await eventually(async () => assert.notEqual(await sheetHash(again), first));
        await eventually(async () => assert.equal(hash((await screenOf(third)).rgba), both));
    } finally {
        await second.context().close();
        await again.stop();
    }
});

scenario(
    "panels keep text as text, show errors by the field, and change one line",
    {},
    async ({ studio, page, project }) => {
        await startBlank(page, ISLAND);
        await button(page, "Paint").click();
        await choose(page, "hills");
        const legend = path.join(project, "legend.json");
        const before = fs.readFileSync(legend, "utf8").split("\n");
        const peak = page.getByRole("textbox", { name: "Peak (m)" });
        await type(peak, "tall");
        await page
            .locator("[data-key=peak_m] [role=alert]")
            .filter({ hasText: "must be a number" })
            .waitFor();
        await edited(studio, () => type(peak, 345));
        await peak.press("Control+s");
        await eventually(() => {
            const changed = fs
                .readFileSync(legend, "utf8")
                .split("\n")
                .filter((line, i) => line !== before[i]);
            assert.equal(changed.length, 1);
            assert.match(changed[0], /"peak_m": 345/);
        });
        assert.equal(await peak.getAttribute("aria-invalid"), "false");
        await edited(studio, () => press(page, "Control+z"));
        await eventually(async () => assert.equal(await peak.inputValue(), "300"));

        // Typed key by key: most of these are shortcuts.
        const hostile = "<script>lv1[?]</script><img src=x onerror=alert(1)>";
        const name = page.getByRole("textbox", { name: "Name" });
        await name.clear();
        await name.pressSequentially(hostile);
        await name.press("Enter");
        await choose(page, hostile);
        assert.equal(await page.locator("#page :is(script, img), dialog").count(), 0);
        assert.deepEqual(
            await page
                .locator(":is(nav, header) [aria-pressed=true]")
                .evaluateAll((all) => all.map((each) => each.ariaLabel ?? each.textContent)),
            ["Paint", "Brush", "Show the marks"],
        );

        const kinds = async () =>
            (await json(studio, "state")).project.classes.map(({ kind, given }) => [
                kind,
                Object.entries(given).sort(),
            ]);
        await choose(page, "plain");
        const land = await kinds();
        await edited(studio, () => page.getByLabel("Kind").first().selectOption("Sea"));
        await page.getByRole("textbox", { name: "Depth (m)" }).waitFor();
        await edited(studio, () => press(page, "Control+z"));
        assert.deepEqual(await kinds(), land);

        fs.appendFileSync(legend, "// Another program was here.\n");
        await press(page, "Control+s");
        await page.getByRole("dialog", { name: "Changed on disk" }).waitFor();
        await button(page, "Drop my changes").click();
        await choose(page, "hills");
        assert.equal(await peak.inputValue(), "345");
    },
);

scenario(
    "a dropped picture opens, and takes a pen and marks on a dense screen",
    { deviceScaleFactor: 2, viewport: { width: 720, height: 400 } },
    async ({ studio, page }) => {
        const bytes = [...fs.readFileSync(path.join(root, "examples/painted/island.png"))];
        await page.locator(".start").evaluate((screen, content) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.from(content)], "my map.png"));
            screen.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }, bytes);
        await button(page, "Paint").click();
        const box = await page.locator("canvas").boundingBox();
        assert.equal((await screenOf(page)).width, 2 * box.width);

        const { project } = await json(studio, "state");
        const classes = await sheetOf(studio);
        await press(page, "1");
        await still(page);
        await press(page, "o");
        await edited(studio, () => button(page, "Add a mark").click());
        await page.locator("#overlay .swatches button").nth(project.marks.length).waitFor();
        const stroke = {
            keys: [],
            pixels: 60,
            points: [
                [-100, 0, 0.1],
                [100, 0, 1],
            ],
        };
        await edited(studio, () => page.locator("canvas").evaluate(paintStrokes, [stroke]));
        const marks = await sheetOf(studio, "overlay");
        const widthAt = (x) =>
            marks.filter((byte, i) => byte > 0 && i % project.width === project.width / 2 + x).length;
        assert.ok(Math.abs(widthAt(-200) - 10) <= 1 && Math.abs(widthAt(200) - 60) <= 1);
        assert.equal(await sheetHash(studio), hash(classes));

        // Space drags the world and paints nothing, and the eyedropper then finds the class that came to the middle.
        await press(page, "o");
        await page.keyboard.down(" ");
        await drag(page, [0, 0], [120, 60]);
        await page.keyboard.up(" ");
        await press(page, "i");
        await press(page, "Enter");
        const found =
            project.classes[classes[(project.height / 2 - 120) * project.width + project.width / 2 - 240]];
        assert.notEqual(found.byte, classes[(project.height / 2) * project.width + project.width / 2]);
        assert.equal(
            await page.locator("#classes .swatches [aria-pressed=true] b").textContent(),
            found.name,
        );
        assert.equal(await sheetHash(studio), hash(classes));
    },
);

scenario(
    "a preset is shown before it is chosen, and is traced for the brushes",
    {},
    async ({ studio, page }) => {
        await page.getByRole("button", { name: "Preset" }).click();
        const sample = page.locator(".samples canvas").first();
        await sample.and(page.locator(".drawn")).waitFor();
        const colours = await sample.evaluate((canvas) => {
            const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            return new Set(new Uint32Array(data.buffer)).size;
        });
        assert.ok(colours > 1000);
        await page.getByLabel("Trace it").check();
        await button(page, "Create").click();
        await button(page, "Paint").click();
        assert.ok(new Set(await sheetOf(studio)).size >= 4);

        // Every control has a name, and the sheet of shortcuts is a key away.
        const nameless = /^\s*- (button|textbox|slider|combobox|checkbox|spinbutton)(?! ")/m;
        for (const tab of ["Classes", "Marks", "World", "Build"]) {
            await page.getByRole("tab", { name: tab }).click();
            assert.doesNotMatch(await page.locator(".workspace").ariaSnapshot(), nameless);
        }
        await press(page, "?");
        await page.getByRole("dialog", { name: "Shortcuts" }).getByText("Fit the world").waitFor();
    },
);

test("a port in use gets a clear message", async () => {
    const studio = await startStudio();
    const { port } = new URL(studio.origin);
    try {
        await assert.rejects(
            startStudio(["--port", port]),
            RegExp(`ended with 2: .*port ${port} is in use.*--port`),
        );
    } finally {
        await studio.stop();
    }
});
