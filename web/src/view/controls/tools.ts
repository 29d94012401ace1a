// What a click on the ground does.
import type { Vector3 } from "three";
import { el, icon, setText } from "../../common/dom";
import { forward } from "../pose";
import { post, type Query } from "../server";
import { VOXEL_TOOLS } from "../voxels/tools";
import type { WorldView } from "../world_view";
import { press, section } from "./widgets";

interface Tool {
    name: string;
    outline: string;
    hint: string;
    /** What the route `use` is given for a click at `place`. `last` is that of the click before. */
    use(place: Vector3, last: Vector3 | undefined, view: WorldView): Query | undefined;
}

function places(...points: Vector3[]): string {
    return points.flatMap(({ x, z }) => [x.toFixed(2), z.toFixed(2)]).join();
}

const TOOLS: Tool[] = [
    {
        name: "Ball",
        outline: "M7 15a6 6 0 1 1 10 0M3 17c3-2 3 2 6 0s3 2 6 0 3 2 6 0",
        hint: "Click water to drop a ball in it.",
        use: (place) => ({ drop: places(place) }),
    },
    {
        name: "Boat",
        outline: "M3 14h18l-3 5H6zM12 14V4l6 8h-6",
        hint: "Click water to send a boat off, the way that you face.",
        use: (place, _, { rig }) => ({
            hull: places(place, forward({ ...rig.pose, pitch_deg: 0 }).add(place)),
        }),
    },
    {
        name: "Tracks",
        outline: "M8 10c-2 0-2 5-1 6h2c1-1 1-6-1-6M7 19h2M16 4c-2 0-2 5-1 6h2c1-1 1-6-1-6M15 13h2",
        hint: "Click from place to place, within 25 m, on snow, sand or mud. Walking leaves tracks too.",
        use: (place, last) => last && { tracks: places(last, place) },
    },
    {
        name: "Path",
        outline: "M5 20c0-7 10-5 8-10-1-2-1-4 1-6M13 20c0-4 7-6 4-11-1-2-1-3 0-5",
        hint: "Click from place to place. Esc ends the path.",
        use: (place, last) => last && { path: places(last, place), path_width: 3 },
    },
    {
        name: "Bolt",
        outline: "M13 3 6 13h5l-1 8 8-11h-5z",
        hint: "Click where lightning is to strike.",
        use: (place) => ({ strike: places(place) }),
    },
    ...VOXEL_TOOLS,
];
const STRIDE_M = 0.72;

export class ToolControls {
    readonly element: HTMLElement;
    private readonly buttons = TOOLS.map(({ name, outline }, index) =>
        el(
            "button",
            { on: { click: () => this.choose(index === this.chosen ? -1 : index) } },
            icon(outline),
            name,
        ),
    );
    private readonly hint = el("p", { class: "muted", role: "status" });
    private chosen = -1;
    private last: Vector3 | undefined;
    private trodden: Vector3 | undefined;

    constructor(private readonly view: WorldView) {
        view.steering.onClick = (x, y) => this.click(x, y);
        this.element = section("Tools", el("div", { class: "tools" }, ...this.buttons), this.hint);
        this.choose(-1);
    }

    /** Whether the tool in hand digs or fills. */
    get editing(): boolean {
        return VOXEL_TOOLS.some((tool) => tool === TOOLS[this.chosen]);
    }

    /** -1 puts the tool away. */
    choose(index: number): void {
        this.chosen = index;
        this.last = undefined;
        press(this.buttons, index);
        setText(this.hint, TOOLS[index]?.hint ?? "");
        this.hint.hidden = index < 0;
        this.view.stage.renderer.domElement.classList.toggle("aiming", index >= 0);
    }

    /** A walker leaves a pair of prints at every second stride. */
    tread(): void {
        const { mode, anchor } = this.view.rig.pose;
        const step = this.trodden && anchor.clone().sub(this.trodden).setY(0);
        if (mode !== "walk" || !this.trodden || !step || step.length() > 20) {
            this.trodden = anchor.clone();
            return;
        }
        const strides = 2 * Math.floor(step.length() / (2 * STRIDE_M));
        if (strides === 0) return;
        const from = this.trodden.clone();
        this.send({ tracks: places(from, from.clone().add(step.setLength((strides - 0.5) * STRIDE_M))) });
        this.trodden.add(step.setLength(strides * STRIDE_M));
    }

    private click(x: number, y: number): void {
        const place = this.chosen >= 0 ? this.view.rig.pick(x, y) : undefined;
        if (!place) return;
        const query = TOOLS[this.chosen].use(place, this.last, this.view);
        this.last = place;
        if (query) this.send({ ...query, running: 1 });
    }

    private send(query: Query): void {
        this.view.wake();
        post("use", query).catch(this.view.stage.fail);
    }
}
