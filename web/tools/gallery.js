// node gallery.js PATTERN: draws the pictures of docs/viewer.md whose names match.
import fs from "node:fs";
import path from "node:path";
import { root } from "../tests/harness.js";
import { worldNamed } from "../tests/view/worlds.js";
import { openView } from "../tests/view_harness.js";

const PICTURES = [
    ["alpine-noon", "alpine", "preset=Clear&date=2026-09-02&hour=13.8&camera=8600,10600,300,325,1"],
    ["valley-fog", "alpine", "preset=Clear&date=2025-09-10&hour=6.4&mist=0.55&camera=8400,11000,520,-10,-3"],
    [
        "thunderstorm",
        "fjords",
        "preset=Thunderstorm&hour=19.3&fog=0.1&strike=9600,10900&camera=7700,8800,200,140,12",
    ],
    ["moonlit-night", "fjords", "preset=Clear&date=2025-02-12&hour=5.2&camera=3100,6650,110,278,5"],
    ["coast-sunset", "default", "preset=Clear&date=2026-11-20&hour=16.05&camera=2760,7900,9,218,-6"],
    [
        "lake-wake",
        "alpine",
        "preset=Clear&date=2026-06-01&hour=7.3&mode=orbit&camera=7990,10670,13,338,-6,66&hull=7986.5,10710,7990,10670&seconds=20",
        1024,
    ],
    [
        "snow-tracks",
        "alpine",
        "preset=Clear&date=2026-01-20&hour=8.5&soak=20,Snow&camera=7212,10980,1.7,36,-4,56&tracks=7211.9,10978.7,7215.4,10976.9,7218.3,10973.5,7218.8,10967.6,7222.1,10962.6,7228.1,10959.6",
    ],
    ["globe", "globe", "camera=10,170,3.7"],
];

/** Runs in the page. The picture is drawn larger than it is kept, which smooths its edges. */
async function drawJpeg([query, width, height]) {
    const view = await window.thalweg;
    await view.goTo(new URLSearchParams(`${query}&size=${1.5 * width}x${1.5 * height}`));
    return view.capture((canvas) => {
        const small = Object.assign(document.createElement("canvas"), { width, height });
        const context = small.getContext("2d", { willReadFrequently: true });
        context.imageSmoothingQuality = "high";
        context.drawImage(canvas, 0, 0, width, height);
        return small.toDataURL("image/jpeg", 0.86).split(",")[1];
    });
}

const chosen = PICTURES.filter(([name]) => new RegExp(process.argv[2]).test(name));
for (const world of new Set(chosen.map((picture) => picture[1]))) {
    const view = await openView(worldNamed(world), { quality: "high" });
    for (const [name, , query, width = 768] of chosen.filter((picture) => picture[1] === world)) {
        const jpeg = await view.page.evaluate(drawJpeg, [query, width, (width * 9) / 16]);
        if (view.errors.length > 0) throw new Error(view.errors.join("\n"));
        const file = path.join(root, "docs/pictures", `view-${name}.jpg`);
        fs.writeFileSync(file, Buffer.from(jpeg, "base64"));
        console.log(file);
    }
    await view.close();
}
