/** The seed, and every other setting of the manifest, by group. */

import { el } from "../common/dom";
import type { Change, Field, Value } from "./api";
import { fieldRow, titleOf } from "./fields";
import { report } from "./notices";
import type { Session } from "./session";
import { follow } from "./signal";
import { glyph, randomSeed } from "./widgets";

/** The groups that shape a world most, which come first and stand open. */
const FOREMOST = ["planet", "source"];

/** A world is flat or it wraps, so setting one of these removes the other. */
const RIVALS: Record<string, string> = {
    "planet.width_km": "planet.circumference_km",
    "planet.circumference_km": "planet.width_km",
};

export function reroll(session: Session): void {
    report(session.edit("seed", [{ file: "manifest", path: ["seed"], value: randomSeed() }]));
}

function groupTitle(group: string): string {
    const parts = group.split(".").filter((part) => part !== "pipeline");
    return parts.map((part) => titleOf(part)).join(" · ") || titleOf(group) || "Output";
}

export function worldPanel(session: Session): HTMLElement {
    const rowFor = (field: Field) => {
        const what = titleOf(field.key, field.unit).toLowerCase();
        const rival = RIVALS[field.key];
        const rivalled = () => session.project.value.given.includes(rival);
        const change = (key: string, value?: Value): Change => ({
            file: "manifest",
            path: key.split("."),
            value,
        });
        const row = fieldRow(field, (value) =>
            session.edit(what, [
                ...(value !== undefined && rivalled() ? [change(rival)] : []),
                change(field.key, value),
            ]),
        );
        follow([session.project], () => {
            const { settings, given } = session.project.value;
            if (given.includes(field.key)) row.show(settings[field.key]);
            else row.show(undefined, rivalled() ? "none" : settings[field.key]);
        });
        return { element: row.element, words: `${field.key} ${what} ${field.help}`.toLowerCase() };
    };
    const fields = session.declarations.manifest.filter(({ key }) => key !== "seed");
    const groupOf = ({ key }: Field) => key.slice(0, Math.max(key.lastIndexOf("."), 0));
    const names = [...new Set(fields.map(groupOf))];
    names.sort((a, b) => Number(FOREMOST.includes(b)) - Number(FOREMOST.includes(a)));
    const groups = names.map((name) => {
        const rows = fields.filter((field) => groupOf(field) === name).map(rowFor);
        const summary = el("summary", {}, groupTitle(name));
        return {
            name,
            rows,
            element: el(
                "details",
                { open: FOREMOST.includes(name) },
                summary,
                ...rows.map((row) => row.element),
            ),
        };
    });

    const nothing = el("p", { class: "muted", hidden: true }, "No setting has those words.");
    const search = el("input", {
        type: "search",
        placeholder: "Find a setting",
        "aria-label": "Find a setting",
    });
    search.addEventListener("input", () => {
        const wanted = search.value.toLowerCase().split(/\s+/).filter(Boolean);
        for (const { name, rows, element } of groups) {
            for (const row of rows) row.element.hidden = !wanted.every((word) => row.words.includes(word));
            element.hidden = rows.every((row) => row.element.hidden);
            element.open = wanted.length > 0 || FOREMOST.includes(name);
        }
        nothing.hidden = groups.some(({ element }) => !element.hidden);
    });

    const seed = session.declarations.manifest
        .filter(({ key }) => key === "seed")
        .map((field) => rowFor(field).element);
    const dice = el(
        "button",
        { title: "Re-roll the seed (R)", on: { click: () => reroll(session) } },
        glyph("dice"),
        "Re-roll",
    );
    return el(
        "div",
        {},
        el("div", { class: "stack" }, ...seed, dice, search, nothing),
        ...groups.map((group) => group.element),
    );
}
