// The tools that change the voxel ground.
import { OrthographicCamera, type Vector3 } from "three";
import { showNotice } from "../notice";
import { forward } from "../pose";
import type { Query } from "../server";
import type { WorldView } from "../world_view";

/** From the focus. Further off, voxels are too coarse to show an edit. */
const MOST_AWAY_M = 300;
/** The ray starts at most this far before the ground. */
const LEAD_M = 100;

/** The runtime casts the ray again, since only it knows what lies under an overhang. */
function along(name: string, place: Vector3, view: WorldView): Query | undefined {
    if (place.clone().sub(view.focus()).setY(0).length() > MOST_AWAY_M) {
        showNotice(`That is too far away. Come within ${MOST_AWAY_M} m.`, 3);
        return undefined;
    }
    const { camera, origin } = view.stage;
    const back =
        camera instanceof OrthographicCamera
            ? forward(view.rig.pose).multiplyScalar(-LEAD_M)
            : camera.position.clone().add(origin).sub(place);
    const eye = back.clampLength(0, LEAD_M).add(place);
    return { [name]: [eye, place].flatMap(({ x, y, z }) => [x, z, y].map((at) => at.toFixed(3))).join() };
}

export const VOXEL_TOOLS = [
    {
        name: "Dig",
        outline: "M3 11h4a5 6 0 0 0 10 0h4M12 3v8M9 8l3 3 3-3",
        hint: "Click the ground to dig. Click a hole's wall to tunnel on.",
        use: (place: Vector3, _: unknown, view: WorldView) => along("dig_along", place, view),
    },
    {
        name: "Fill",
        outline: "M3 20h4a5 6 0 0 1 10 0h4M12 11V3M9 6l3-3 3 3",
        hint: "Click the ground to heap soil on it.",
        use: (place: Vector3, _: unknown, view: WorldView) => along("fill_along", place, view),
    },
];
