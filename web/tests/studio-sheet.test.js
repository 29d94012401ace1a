// The studio's shapes and history, with no browser.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { root } from "./harness.js";

const { outputFiles } = await build({
    stdin: {
        contents: ["sheet", "shapes", "grain", "history", "camera"]
            .map((name) => `export * from "./${name}";`)
            .join(""),
        resolveDir: path.join(root, "web/src/studio"),
    },
    bundle: true,
    format: "esm",
    write: false,
});
const { Camera, enclose, flood, grainAt, History, Sheet, sweep } = await import(
    `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

const INK = { value: 1 };
const count = (sheet, value) => sheet.pixels.filter((each) => each === value).length;

function generator(state) {
    return (low, high) => low + ((high - low) * (state = (state * 48271) % 2147483647)) / 2147483647;
}

test("a stroke covers what a row of discs would, on both sides of the seam", () => {
    const between = generator(11);
    for (let trial = 0; trial < 20; trial++) {
        const sheet = new Sheet(90, 40, trial % 2 === 0);
        const dab = () => ({ x: between(-30, 30), y: between(-5, 45), radius: between(1, 14) });
        const [a, b] = [dab(), dab()];
        sweep(sheet, a, b, INK);
        sheet.pixels.forEach((value, i) => {
            const [x, y] = [(i % 90) + 0.5, Math.floor(i / 90) + 0.5];
            let outside = Infinity;
            for (let t = 0; t <= 1; t += 1 / 128) {
                const at = (key) => a[key] + t * (b[key] - a[key]);
                const dx = Math.min(
                    Math.abs(x - at("x")),
                    sheet.wraps ? Math.abs(x - 90 - at("x")) : Infinity,
                );
                outside = Math.min(outside, Math.sqrt(dx ** 2 + (y - at("y")) ** 2) - at("radius"));
            }
            if (Math.abs(outside) > 0.1)
                assert.equal(value, Number(outside < 0), `trial ${trial} at ${x}, ${y}`);
        });
    }
});

test("a rough edge strays both ways within its depth, however the stroke is cut up", () => {
    const fray = { depth: 0.4, period: 140 };
    const painted = (radius, cuts, rough) => {
        const sheet = new Sheet(300, 100, true);
        for (let i = 1; i < cuts.length; i++)
            sweep(sheet, { x: cuts[i - 1], y: 50, radius }, { x: cuts[i], y: 50, radius }, INK, rough);
        return sheet.pixels;
    };
    const rough = painted(20, [-90, 90], fray);
    const [least, smooth, most] = [12, 20, 28].map((radius) => painted(radius, [-90, 90]));
    assert.deepEqual(painted(20, [-90, -3, 1, 40, 90], fray), rough);
    assert.ok(rough.every((value, i) => least[i] <= value && value <= most[i]));
    assert.ok(rough.some((value, i) => value > smooth[i]) && rough.some((value, i) => value < smooth[i]));
});

test("a rough edge is exactly where its grain puts it", () => {
    const [sheet, fray] = [new Sheet(500, 300, false), { depth: 0.8, period: 500 }];
    sweep(sheet, { x: 150, y: 150, radius: 40 }, { x: 330, y: 150, radius: 75 }, INK, fray);
    const wrong = sheet.pixels.filter((value, i) => {
        const [x, y] = [(i % 500) + 0.5, Math.floor(i / 500) + 0.5];
        const along = Math.min(Math.max((x - 150) / 180, 0), 1);
        const reach = (40 + 35 * along) * (1 + fray.depth * grainAt(x / fray.period, y / fray.period));
        return value !== Number(Math.hypot(x - 150 - 180 * along, y - 150) <= reach);
    });
    assert.equal(wrong.length, 0);
});

test("a fill crosses the seam, and not a line one pixel wide", () => {
    for (const wraps of [true, false]) {
        const sheet = new Sheet(300, 50, wraps);
        sweep(sheet, { x: 100.2, y: -1, radius: 0.5 }, { x: 171.7, y: 51, radius: 0.5 }, INK);
        flood(sheet, { x: 5, y: 5 }, 2);
        assert.equal(sheet.at({ x: 295, y: 5 }), wraps ? 2 : 0);
    }
});

test("a lasso fills what it winds round, and ink keeps to what it may cover", () => {
    const sheet = new Sheet(300, 50, true);
    const box = (left, right) =>
        [
            [left, 10],
            [right, 10],
            [right, 30],
            [left, 30],
        ].map(([x, y]) => ({ x, y }));
    enclose(sheet, [...box(-10, 10), ...box(-10, 10)], INK);
    assert.equal(count(sheet, 1), 400);
    enclose(sheet, box(0, 100), { value: 2, over: Uint8Array.of(0, 1, 0) });
    assert.deepEqual([count(sheet, 1), count(sheet, 2)], [200, 200]);
});

test("a stroke keeps only the tiles that it changed", () => {
    const sheet = new Sheet(530, 600, true);
    const dab = { x: 2, y: 100, radius: 30 };
    sweep(sheet, dab, dab, INK);
    // The last column of tiles is 18 wide, so the dab reaches the one before it too.
    assert.deepEqual([...sheet.finishStroke().keys()].sort(), [0, 1, 2]);
    sweep(sheet, dab, dab, INK);
    assert.equal(sheet.finishStroke().size, 0);
});

test("the history forgets its oldest steps to stay within its cap", () => {
    const history = new History(100);
    const swapped = [];
    for (const name of "abcd") history.add({ bytes: 40, swap: () => swapped.push(name) });
    while (history.canUndo) history.undo();
    history.redo();
    assert.deepEqual(swapped, ["d", "c", "c"]);
    history.add({ bytes: 1, swap() {} });
    assert.ok(!history.canRedo);
});

test("a zoom is eased, and holds the point under the cursor all the way", () => {
    const camera = new Camera();
    camera.world = { width: 7738, height: 3761, wraps: true };
    camera.resize(1000, 700);
    const cursor = { x: 812, y: 260 };
    const [held, scale] = [camera.toWorld(cursor), camera.scale];
    camera.zoomBy(4, cursor);
    let steps = 0;
    for (; camera.moving; steps++) {
        camera.advance(16);
        const { x, y } = camera.toPane(held);
        assert.ok(Math.hypot(x - cursor.x, y - cursor.y) < 1e-6);
    }
    assert.ok(steps > 5);
    assert.equal(camera.scale, 4 * scale);
});
