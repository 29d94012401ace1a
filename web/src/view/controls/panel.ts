// The controls that lie over the picture.
import { el, isTyping, setText } from "../../common/dom";
import { TextureControls } from "../marks/texture_controls";
import { type Mode, MODES } from "../pose";
import type { WorldView } from "../world_view";
import { ErosionControls } from "./erosion";
import { pictureControls } from "./picture";
import { Remote } from "./remote";
import { TimeControls } from "./time";
import { ToolControls } from "./tools";
import { WeatherControls } from "./weather";
import { press, titleBar } from "./widgets";

const CAMERAS: Record<Mode, [label: string, hint: string]> = {
    orbit: ["Orbit", "Drag to circle · right-drag or WASD to move · scroll to zoom"],
    fly: ["Fly", "Drag to look · WASD to fly · Q and E to sink and climb · Shift to hurry"],
    walk: ["Walk", "Drag to look · WASD to walk · Shift to run"],
    ortho: ["Isometric", "Drag to turn · right-drag or WASD to move · scroll to zoom"],
};
const REFRESH_MS = 200;

export function addControls(view: WorldView): void {
    const { stage, rig } = view;
    const remote = new Remote(view);
    const [time, weather, tools] = [
        new TimeControls(remote),
        new WeatherControls(remote),
        new ToolControls(view),
    ];
    const erosion = new ErosionControls(remote);
    const textures = new TextureControls(view);
    const cameras = MODES.map((mode, index) =>
        el(
            "button",
            { class: "quiet", title: `Key ${index + 1}`, on: { click: () => setMode(mode) } },
            CAMERAS[mode][0],
        ),
    );
    const hint = el("span");
    const place = el("span", { class: "place" });
    const controls = el(
        "div",
        {},
        titleBar(stage.world.name, ...cameras),
        el(
            "aside",
            { class: "panel floating", "aria-label": "Scene" },
            time.element,
            weather.element,
            tools.element,
            erosion.element,
            textures.element,
            pictureControls(view),
        ),
        el("footer", { class: "status floating muted" }, place, hint),
    );
    document.body.append(controls);

    function setMode(mode: Mode): void {
        rig.setMode(mode);
        view.wake();
        refresh();
    }

    function refresh(): void {
        const { mode, anchor } = rig.pose;
        press(cameras, MODES.indexOf(mode));
        setText(hint, `${CAMERAS[mode][1]} · H hides the controls`);
        const [east, south] = [anchor.x, anchor.z].map((metres) => (metres / 1000).toFixed(2));
        setText(place, `${east} km east, ${south} km south, ${anchor.y.toFixed(0)} m up`);
        if (view.link.lost) return;
        time.show(stage.state);
        weather.show(stage.state);
        erosion.show(stage.state, tools.editing);
        textures.show();
        tools.tread();
    }
    setInterval(refresh, REFRESH_MS);
    refresh();

    addEventListener("keydown", (event) => {
        if (isTyping(event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
        const mode = MODES.find((_, index) => event.code === `Digit${index + 1}`);
        if (mode) setMode(mode);
        if (event.key === "Escape") tools.choose(-1);
        if (event.key.toLowerCase() === "p") time.toggle();
        if (event.key.toLowerCase() === "h") controls.hidden = !controls.hidden;
    });
}
