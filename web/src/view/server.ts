// The routes under /view/api/.

export type Query = Record<string, string | number>;

/** The server answered, and said no. */
export class Refusal extends Error {}

export async function request(route: string, query: Query = {}, init: RequestInit = {}): Promise<Response> {
    const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
    const response = await fetch(`/view/api/${route}?${search.toString()}`, init);
    if (!response.ok) throw new Refusal(await response.text());
    return response;
}

export async function getBytes(route: string, query?: Query): Promise<ArrayBuffer> {
    return (await request(route, query)).arrayBuffer();
}

export async function getJson<T>(route: string, query?: Query): Promise<T> {
    return (await (await request(route, query)).json()) as T;
}

export async function post(route: string, query?: Query, body?: BodyInit): Promise<Response> {
    return request(route, query, { method: "POST", body: body ?? "" });
}
