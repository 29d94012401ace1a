import "../common/theme.css";
import "./studio.css";
import "./panels.css";
import "./start.css";
import { el } from "../common/dom";
import { messageOf } from "../common/text";
import * as api from "./api";
import { readSheets, Session } from "./session";
import { startScreen } from "./start";
import { workspace } from "./workspace";

const page = document.getElementById("page") ?? document.body;

async function open(state: api.State): Promise<void> {
    const { project } = state;
    if (!project) return page.replaceChildren(startScreen(state, open));
    const [sheets, declarations] = await Promise.all([readSheets(project), api.declarations()]);
    page.replaceChildren(workspace(new Session(project, sheets, declarations, state.revision)));
}

// A file dropped beside its target would otherwise take the page's place.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

api.state()
    .then(open)
    .catch((error) =>
        page.replaceChildren(el("p", { class: "splash error", role: "alert" }, messageOf(error))),
    );
