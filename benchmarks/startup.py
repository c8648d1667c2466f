"""The time of `kgfe --help` against that of importing pandas.

python benchmarks/startup.py
"""

import subprocess
import sys
import time
from statistics import median

REPEATS = 7
COMMANDS = {"kgfe --help": ["-m", "kgfe", "--help"], "import pandas": ["-c", "import pandas"]}


def seconds(arguments: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    rounds = [list(map(seconds, COMMANDS.values())) for _ in range(REPEATS)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    print(f"kgfe --help {ours:.2f} s, import pandas {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
