// The 3D view's page. See docs/viewer.md.
import "../common/theme.css";
import { messageOf } from "../common/text";
import "./view.css";
import type { WebGLRenderer } from "three";
import { addControls } from "./controls/panel";
import type { GlobeFacts } from "./globe/facts";
import { addGlobeControls } from "./globe/globe_controls";
import { GlobeView } from "./globe/globe_view";
import { Heights } from "./globe/layers";
import { clearNotice, showNotice } from "./notice";
import { QUALITIES } from "./quality";
import { findPose, setScene } from "./scene";
import { openScreen } from "./screen";
import { getJson } from "./server";
import { Stage } from "./stage";
import type { WorldFacts } from "./state";
import { WorldView } from "./world_view";

declare global {
    interface Window {
        /** For scripts that take pictures. */
        thalweg: Promise<WorldView | GlobeView>;
    }
}

const address = new URLSearchParams(location.search);

async function openWorld(renderer: WebGLRenderer, world: WorldFacts): Promise<WorldView> {
    const quality = QUALITIES.find((each) => each === address.get("quality")) ?? "medium";
    const pose = await findPose(address, world);
    const view = new WorldView(new Stage(renderer, world, quality, await setScene(address, pose)), pose);
    if (!address.has("bare")) addControls(view);
    return view;
}

async function openGlobe(renderer: WebGLRenderer, globe: GlobeFacts): Promise<GlobeView> {
    const view = new GlobeView(renderer, globe, await Heights.fetch(globe));
    await view.goTo(address);
    if (!address.has("bare")) addGlobeControls(view);
    return view;
}

async function open(): Promise<WorldView | GlobeView> {
    let here = (): URLSearchParams => address;
    const renderer = openScreen(() => here());
    showNotice("Opening the world…");
    const facts = await getJson<WorldFacts | GlobeFacts>("facts");
    document.title = `${facts.name} · Thalweg`;

    const view = await (facts.kind === "globe" ? openGlobe(renderer, facts) : openWorld(renderer, facts));
    here = () => view.address();
    await view.start();
    clearNotice();
    return view;
}

window.thalweg = open();
window.thalweg.catch((error: unknown) => showNotice(messageOf(error)));
