// What the route `live` answers. src/view/live_meshes.cpp writes it.

/** Voxels along a block. */
export const BLOCK = 32;

export interface Block {
    level: number;
    /** In blocks: east, south and up. */
    x: number;
    y: number;
    z: number;
    /** From the block's start, in the scene's axes. */
    places: Float32Array;
    /** Four bytes a vertex each, which voxels.vert.glsl names. */
    normals: Int8Array;
    covers: Uint8Array;
    tilts: Int8Array;
    /** None for a block that is to be dropped. */
    indices: Uint32Array;
}

export interface Reply {
    revision: number;
    /** The server knows of no block that the page has. */
    afresh: boolean;
    reach_m: number;
    voxel_m: number;
    blocks: Block[];
}

export function readReply(bytes: ArrayBuffer): Reply {
    let at = 0;
    // Copies, so that a block which stays does not keep the whole reply.
    const take = (count: number): ArrayBuffer => bytes.slice(at, (at += count));
    const text = new TextDecoder().decode(take(new Uint32Array(take(4))[0]));
    const head = JSON.parse(text) as Omit<Reply, "blocks"> & { blocks: number[][] };
    const blocks = head.blocks.map(([level, x, y, z, vertices, indices]) => ({
        level,
        x,
        y,
        z,
        places: new Float32Array(take(12 * vertices)),
        normals: new Int8Array(take(4 * vertices)),
        covers: new Uint8Array(take(4 * vertices)),
        tilts: new Int8Array(take(4 * vertices)),
        indices: new Uint32Array(take(4 * indices)),
    }));
    return { ...head, blocks };
}
