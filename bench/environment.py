"""The environment on one thread: an update with everything at work, and each point query."""

import subprocess

from product import BINARY, generated


def main() -> None:
    with generated() as world:
        subprocess.run([BINARY.with_name("thalweg_bench_environment"), world], check=True)


if __name__ == "__main__":
    main()
