/** Starting the server's long runs. */

import * as api from "./api";
import type { Session } from "./session";
import { follow } from "./signal";

export const bakeTitle = (name: string) => name.replace("_", " ") || "Live preview";

/** Gives nothing if the user chose not to go on. */
export async function runJob(session: Session, kind: api.JobKind, options?: api.JobOptions) {
    // Saved here, and not by the job, so that a file changed on disk gets its question.
    if ((kind === "plan" || kind === "bake") && !(await session.save())) return undefined;
    return api.startJob(kind, options);
}

/** Keeps a button off while a job runs, since there is one at a time. */
export function whenIdle<T extends HTMLButtonElement | HTMLFieldSetElement>(session: Session, control: T): T {
    follow([session.status, session.online], () => {
        control.disabled = !session.online.value || session.status.value?.job?.state === "running";
    });
    return control;
}
