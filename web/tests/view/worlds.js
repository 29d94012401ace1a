// The worlds that the view's checks and the gallery stand on.
//   THALWEG_WORLDS=FOLDER  keeps them there from one run to the next
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { program, root, scratch } from "../harness.js";

/** The checks name places, which a later edition of the defaults would move. */
const GENERATE = ["generate", "--set", "edition=1"];

const COMMANDS = {
    default: GENERATE,
    alpine: [...GENERATE, "--preset", "alpine", "--seed", "7"],
    fjords: [...GENERATE, "--preset", "fjords", "--seed", "7"],
    desert: [...GENERATE, "--preset", "desert", "--seed", "7"],
    planet: ["bake", path.join(root, "examples/painted/manifest.json")],
    globe: ["globe", "--seed", "42"],
};

let shelf = process.env.THALWEG_WORLDS;

/** The folder of a world, which is made at the first call. */
export function worldNamed(name) {
    shelf ??= scratch();
    const folder = path.join(shelf, name);
    if (!fs.existsSync(folder)) {
        const stdio = ["ignore", "ignore", "inherit"];
        execFileSync(program, [...COMMANDS[name], "--out", folder, "--quiet"], { stdio });
    }
    return folder;
}
