// Runs the checks in ./view/ on captures. Shaders are slow to compile in software, so one page serves each world.
//   THALWEG_CHECKS=PATTERN  the checks whose names match, and not the quick ones
import fs from "node:fs";
import { test } from "node:test";
import { checks } from "./view/checks.js";
import { worldNamed } from "./view/worlds.js";
import { openView } from "./view_harness.js";

for (const file of fs.readdirSync(new URL("view", import.meta.url)).sort()) {
    if (file.endsWith(".checks.js")) await import(`./view/${file}`);
}

const pattern = process.env.THALWEG_CHECKS;
const chosen = checks.filter(({ name, quick }) => (pattern ? new RegExp(pattern).test(name) : quick));
if (chosen.length === 0) throw new Error(`No check matches ${pattern}.`);

for (const world of new Set(chosen.map((each) => each.world))) {
    await test(`the view of the ${world} world`, async (outer) => {
        const view = await openView(worldNamed(world));
        try {
            for (const { name, run } of chosen.filter((each) => each.world === world)) {
                await outer.test(name, (t) => run(view, t));
                view.errors.length = 0;
            }
        } finally {
            await view.close();
        }
    });
}
