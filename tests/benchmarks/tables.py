"""How many seeds of each shipped kit meet its limits by the real check, and how long generating takes.

Give the number of seeds and the kits, or nothing for 20 of each, which takes several minutes.
"""

import statistics
import sys
import time

from deadground.analysis.checks.scenario import check
from deadground.analysis.layout.generate import Brief, bare_table, generate
from deadground.analysis.sampling.survey import Survey
from deadground.formats.native.kits import BUNDLED, bundled_kit


def main(seeds, names):
    print("| Kit | Seeds with no finding | Median | Slowest |\n|---|--:|--:|--:|")
    for name in names:
        kit = bundled_kit(name)
        times = []
        clean = 0
        for seed in range(seeds):
            start = time.process_time()
            board = generate(bare_table(kit), kit, Brief(seed=seed)).board
            times.append(time.process_time() - start)
            findings = check(Survey(board)).findings
            clean += not findings
            for finding in findings:
                print(f"{name}, seed {seed}: {finding.message}", file=sys.stderr)
        print(f"| {name} | {clean} of {seeds} | {statistics.median(times):.1f} s | {max(times):.1f} s |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20, sys.argv[2:] or BUNDLED)
