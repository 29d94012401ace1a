/** The keyboard. One table drives both the keys and the sheet that lists them. */

import { el, isTyping } from "../common/dom";
import { LARGEST_BRUSH, swatchesOf, type Tool, type View } from "./choices";
import type { Desk } from "./desk";
import { ask, report } from "./notices";
import { clamp, modulo } from "./sheet";
import { toggle } from "./signal";
import { reroll } from "./world-panel";

interface Command {
    /** As `chordOf` spells them. Without `run`, they only describe a gesture. */
    keys: string[];
    does: string;
    /** Gets the place in `keys` of the one pressed. */
    run?: (which: number) => void;
    /** Other controls have their own use for these keys. */
    onCanvasOnly?: boolean;
    repeats?: boolean;
}

export const TOOLS: { tool: Tool; title: string; key: string; hint: string }[] = [
    { tool: "brush", title: "Brush", key: "B", hint: "" },
    { tool: "lasso", title: "Lasso fill", key: "L", hint: "Draw round a shape." },
    { tool: "fill", title: "Fill", key: "G", hint: "Click a patch to fill it." },
    { tool: "eraser", title: "Eraser", key: "E", hint: "" },
    { tool: "picker", title: "Eyedropper", key: "I", hint: "Click to take up what is painted there." },
    { tool: "hand", title: "Move", key: "H", hint: "Drag to move, and scroll to zoom." },
];

export const VIEWS: [View, string][] = [
    ["paint", "Paint"],
    ["blend", "Blend"],
    ["relief", "Relief"],
    ["split", "Side by side"],
];

const ARROWS = ["←", "→", "↑", "↓"];
const KEY_NAMES: Record<string, string> = {
    ArrowLeft: "←",
    ArrowRight: "→",
    ArrowUp: "↑",
    ArrowDown: "↓",
    "=": "+",
    Escape: "Esc",
};
const ARROW_PIXELS = 40;

export const spelled = (chord: string) =>
    navigator.userAgent.includes("Mac") ? chord.replace("Ctrl", "⌘") : chord;

function chordOf(event: KeyboardEvent): string {
    const key = KEY_NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
    // Shift is part of typing a sign such as "?", and AltGr, which looks like Ctrl and Alt, of "[".
    const typed = event.getModifierState("AltGraph") || (event.altKey && "[]".includes(key));
    const shift = event.shiftKey && /^[A-Z]/.test(key);
    const control = (event.ctrlKey || event.metaKey) && !typed;
    return [control && "Ctrl", event.altKey && !typed && "Alt", shift && "Shift", key]
        .filter(Boolean)
        .join("+");
}

function commandsOf(desk: Desk): Record<string, Command[]> {
    const { session, choices, stage, hand } = desk;
    const { camera } = stage;
    const moving = (move: (which: number) => void) => (which: number) => {
        move(which);
        stage.moved();
    };
    const resize = (larger: number) => {
        const size = choices.size.value;
        choices.size.value = clamp(larger ? Math.ceil(size * 1.2) : Math.floor(size / 1.2), 1, LARGEST_BRUSH);
    };
    const nextSwatch = (forward: number) => {
        const sheet = choices.sheet.value;
        const count = swatchesOf(session.project.value, sheet).length;
        if (count > 0) choices.hold(sheet, modulo(choices.swatch[sheet].value + (forward ? 1 : -1), count));
    };
    const nextView = () => {
        const at = VIEWS.findIndex(([view]) => view === choices.view.value);
        choices.view.value = VIEWS[(at + 1) % VIEWS.length][0];
    };
    const pan = (which: number) => {
        const step = ARROW_PIXELS * stage.density * (which % 2 ? -1 : 1);
        camera.pan(which < 2 ? step : 0, which < 2 ? 0 : step);
        hand.position.value = camera.middle;
    };
    const swapSheets = () => (choices.tab.value = choices.sheet.value === "classes" ? "overlay" : "classes");
    const leave = () => (stage.stroking ? hand.abandon() : choices.leaveBakes());
    const painting: Record<string, Command[]> = {
        Tools: [
            ...TOOLS.map(({ tool, title, key }) => ({
                keys: [key],
                does: title,
                run: () => choices.take(tool),
            })),
            { keys: ["Alt+click"], does: "Eyedropper, for a moment" },
            { keys: ["Shift+click"], does: "Straight line from the last dab" },
        ],
        Painting: [
            { keys: ["[", "]"], does: "Smaller or larger brush", run: resize, repeats: true },
            { keys: [",", "."], does: "Previous or next swatch", run: nextSwatch, repeats: true },
            { keys: ["O"], does: "Classes or marks", run: swapSheets },
            { keys: ["M"], does: "Hide or show the marks", run: () => toggle(choices.showsMarks) },
            { keys: ["V"], does: "Paint, blend, relief, side by side", run: nextView },
            {
                keys: ["Enter", "Shift+Enter"],
                does: "Dab, or line, at the middle",
                run: (which) => hand.tap(which === 1),
                onCanvasOnly: true,
            },
        ],
    };
    return {
        ...(session.sheets.value && painting),
        View: [
            { keys: ["Space+drag"], does: "Move" },
            { keys: ARROWS, does: "Move by steps", run: moving(pan), onCanvasOnly: true, repeats: true },
            { keys: ["Wheel"], does: "Zoom about the pointer" },
            {
                keys: ["-", "+"],
                does: "Zoom out or in",
                run: moving((closer) => camera.zoomBy(closer ? 1.5 : 1 / 1.5)),
                repeats: true,
            },
            { keys: ["F"], does: "Fit the world", run: moving(() => camera.fit()) },
            {
                keys: ["1"],
                does: "One pixel to one",
                run: moving(() => camera.zoomTo(1, hand.position.value)),
            },
            { keys: ["Esc"], does: "Drop the stroke, or leave a bake", run: leave },
        ],
        Project: [
            { keys: ["Ctrl+Z"], does: "Undo", run: () => session.undo(), repeats: true },
            { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], does: "Redo", run: () => session.redo(), repeats: true },
            { keys: ["Ctrl+S"], does: "Save", run: () => report(session.save()) },
            { keys: ["R"], does: "Re-roll the seed", run: () => reroll(session) },
            { keys: ["?"], does: "This sheet", run: () => showShortcuts(desk) },
        ],
    };
}

export function showShortcuts(desk: Desk): void {
    const line = ({ keys, does }: Command) =>
        el(
            "div",
            { class: "spread" },
            does,
            el("span", {}, ...keys.map((key) => el("kbd", {}, spelled(key)))),
        );
    const groups = Object.entries(commandsOf(desk)).map(([title, commands]) =>
        el("section", { class: "stack" }, el("h3", {}, title), ...commands.map(line)),
    );
    void ask("Shortcuts", el("div", { class: "shortcuts" }, ...groups), [], "Close");
}

export function listenToKeys(desk: Desk): void {
    const { stage, hand } = desk;
    const commands = Object.values(commandsOf(desk)).flat();
    addEventListener("keydown", (event) => {
        if (!event.key || document.querySelector("dialog[open]") || !stage.canvas.offsetParent) return;
        const chord = chordOf(event);
        // A list that has been chosen from keeps the focus, but the hand has gone back to the canvas.
        if (
            event.target instanceof HTMLSelectElement &&
            stage.canvas.matches(":hover") &&
            event.key.length === 1
        )
            stage.canvas.focus({ focusVisible: false } as FocusOptions);
        else if (isTyping(event.target)) {
            if (chord !== "Ctrl+S") return;
            stage.canvas.focus(); // Commits what was typed, so that it is saved too.
        }
        const onCanvas = event.target === stage.canvas || event.target === document.body;
        if (event.key === "Alt") hand.altHeld.value = true;
        // Space presses the button in focus, unless the pointer is on the canvas.
        if (event.key === " " && (onCanvas || stage.canvas.matches(":hover"))) {
            event.preventDefault();
            hand.spaceHeld.value = true;
        }
        const command = commands.find(({ keys, run }) => run && keys.includes(chord));
        if (!command || (command.onCanvasOnly && !onCanvas)) return;
        event.preventDefault();
        // An undo in the middle of a stroke would swap tiles that the stroke holds.
        if ((event.repeat && !command.repeats) || (stage.stroking && !["Esc", "[", "]"].includes(chord)))
            return;
        command.run?.(command.keys.indexOf(chord));
    });
    addEventListener("keyup", (event) => {
        const held = event.key === " " ? hand.spaceHeld : event.key === "Alt" ? hand.altHeld : undefined;
        if (!held?.value) return;
        event.preventDefault();
        held.value = false;
    });
    addEventListener("blur", () => (hand.spaceHeld.value = hand.altHeld.value = false));
}
