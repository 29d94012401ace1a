import type { Part, Pipeline, Stage } from "./stage";

/** Everything that a world is drawn with, in the order of their updates. */
export function makeParts(stage: Stage): { pipeline: Pipeline; parts: Part[] } {
    const pipeline: Pipeline = {
        update: () => undefined,
        ready: () => true,
        render: () => stage.renderer.render(stage.opaque, stage.camera),
    };
    return { pipeline, parts: [pipeline] };
}
