"""Write a few generated invoices to try billsift on: python examples/make_invoices.py FOLDER"""

import sys
from pathlib import Path

from billsift.synth import generate

EXAMPLES = {
    "1-invoice": generate(32, language="en", kind="invoice"),
    "2-rechnung": generate(13, language="de", kind="invoice"),
    "3-facture": generate(33, language="fr", kind="invoice"),
    "4-credit-note": generate(23, language="en", kind="credit_note"),
    "5-scan": generate(5, language="en", kind="invoice", scan=True),
}

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "build/examples")
folder.mkdir(parents=True, exist_ok=True)
for name, sample in EXAMPLES.items():
    (folder / f"{name}{sample.suffix}").write_bytes(sample.data)
print(f"Wrote {len(EXAMPLES)} invoices to {folder}", file=sys.stderr)
