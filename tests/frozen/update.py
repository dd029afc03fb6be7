"""Rewrite the stored results, and print what changed and the figures. Run it with `make frozen`.

It never writes limits.toml, and exits with 1 if the new results break a limit.
"""

import sys

from frozen import results
from frozen.comparison import differences, verdict_changes
from frozen.scoring import LIMITS, broken_limits, measure


def main():
    before = {name: results.load(name) for name in results.NAMES}
    after = {name: results.extract(name) for name in results.NAMES}
    changed = 0
    for name, found in after.items():
        # A result within the tolerance is left as it is, so that another processor's rounding makes no diff.
        if changes := differences(name, before[name], found) + verdict_changes(before[name], found):
            print(name, *changes, sep="\n    ")
            results.store(name, found)
            changed += 1
    for path in results.STORED.glob("*.json"):
        if path.stem not in after:
            path.unlink()
    print(f"\n{changed} of {len(after)} documents changed.\n")
    figures = measure(after)
    _print_figures(measure(before), figures)
    if broken := broken_limits(figures):
        sys.exit("\n".join(["\nThese results break tests/frozen/limits.toml:", *broken]))


def _print_figures(old, new):
    print(f"{'':20}{'before':>8}{'after':>8}{'limit':>8}")
    for field, f1 in new.f1.items():
        print(f"{field:20}{old.f1.get(field, 0):8.3f}{f1:8.3f}{LIMITS['f1_floors'].get(field, 0):8.3f}")
    print(f"{'rightly ok':20}{old.right_oks:8}{new.right_oks:8}{LIMITS['fewest_right_oks']:8}")
    print(f"{'wrongly ok':20}{len(old.wrong_oks):8}{len(new.wrong_oks):8}{LIMITS['most_wrong_oks']:8}")
    for line in new.wrong_oks:
        print(f"    {line}")


if __name__ == "__main__":
    main()
