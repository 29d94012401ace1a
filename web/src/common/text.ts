/** Wording that both pages need. */

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
