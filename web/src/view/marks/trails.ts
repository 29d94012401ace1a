// Footprints and ruts. See docs/viewer-marks.md.
import type { Extension, Ground } from "../ground/ground";
import { liveMapChunk } from "../live_map";
import type { Part, Stage } from "../stage";
import chunk from "./trails.glsl";

export class Trails implements Part {
    private readonly extension: Extension;

    constructor(
        private readonly stage: Stage,
        private readonly ground: Ground,
    ) {
        this.extension = { chunk: liveMapChunk("trail") + chunk, uniforms: stage.map("trail").uniforms };
    }

    /** The runtime streams the map only while it holds a mark. */
    update(): void {
        const shown = this.stage.map("trail").head !== null && this.stage.look.on("trails");
        this.ground.extend("GROUND_TRAILS", shown ? this.extension : undefined);
    }

    ready(): boolean {
        return true;
    }
}
