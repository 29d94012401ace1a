import { Air } from "./air/air";
import { Ground } from "./ground/ground";
import { Paths } from "./marks/paths";
import { Textures } from "./marks/textures";
import { Trails } from "./marks/trails";
import { Scatter } from "./scatter/scatter";
import type { Part, Pipeline, Stage } from "./stage";
import { Voxels } from "./voxels/voxels";
import { Water } from "./water/water";

/** Everything that a world is drawn with, in the order of their updates. */
export function makeParts(stage: Stage): { pipeline: Pipeline; parts: Part[] } {
    const pipeline = new Air(stage);
    const ground = new Ground(stage);
    const marks = [new Textures(stage, ground), new Paths(stage, ground), new Trails(stage, ground)];
    const parts: Part[] = [pipeline, ...marks, new Voxels(stage, ground), ground, new Water(stage, ground)];
    parts.push(new Scatter(stage, ground));
    return { pipeline, parts };
}
