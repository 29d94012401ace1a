import type { Bake } from "./api";
import type { Choices } from "./choices";
import type { Hand } from "./hand";
import type { Session } from "./session";
import type { Signal } from "./signal";
import type { Stage } from "./stage";

/** The parts of an open project's page that its controls work on. */
export interface Desk {
    session: Session;
    choices: Choices;
    stage: Stage;
    hand: Hand;
    /** Latest first. */
    bakes: Signal<Bake[]>;
}
