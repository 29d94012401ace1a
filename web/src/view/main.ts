// The 3D view's page. See docs/viewer.md.
import "../common/theme.css";
import "./view.css";
import { addControls } from "./controls/panel";
import { clearNotice, messageOf, showNotice } from "./notice";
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
        thalweg: Promise<WorldView>;
    }
}

async function open(): Promise<WorldView> {
    const address = new URLSearchParams(location.search);
    let here = (): URLSearchParams => address;
    const renderer = openScreen(() => here());
    showNotice("Opening the world…");
    const world = await getJson<WorldFacts>("facts");
    document.title = `${world.name} · Thalweg`;

    const quality = QUALITIES.find((each) => each === address.get("quality")) ?? "medium";
    const pose = await findPose(address, world);
    const view = new WorldView(new Stage(renderer, world, quality, await setScene(address, pose)), pose);
    here = () => view.address();
    if (!address.has("bare")) addControls(view);
    await view.start();
    clearNotice();
    return view;
}

window.thalweg = open();
window.thalweg.catch((error: unknown) => showNotice(messageOf(error)));
