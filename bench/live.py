"""Live erosion on one thread: a beat over the default world, and the seam in rain and through a storm."""

import tempfile

from product import generated, result_of


def main() -> None:
    with generated() as world, tempfile.TemporaryDirectory() as folder:
        live = result_of("live", str(world), "--out", f"{folder}/live", "--threads", "1")
    storm = live["storm"]
    print(
        f"A beat over {live['squares']} squares: {live['beat_ms_p50']:.1f} ms at the median, "
        f"{live['beat_ms_max']:.1f} ms at most (target 50)\n"
        f"{live['frames']} frames of loading, rain and running: {live['frame_ms_p99']:.2f} ms at the 99th "
        f"percentile (target 1), {live['frame_ms_max']:.2f} ms at most\n"
        f"A storm: {storm['finest_columns_remeshed']} columns of 0.5 m, and {storm['columns_rewritten']} of "
        f"all levels, rewritten and remeshed in {storm['frames']} frames (target 600), at "
        f"{storm['frame_ms_p99']:.2f} ms at the 99th percentile (target 1)\n"
        f"A frame of settled land: {1000 * storm['settled_frame_ms']:.1f} microseconds\n"
        f"{live['stale_columns'] + storm['stale_columns']} stale columns, {live['rebuild_mismatches']} "
        f"mismatched blocks, a mass error of {live['mass_error']} m3. Hash {live['hash']}"
    )


if __name__ == "__main__":
    main()
