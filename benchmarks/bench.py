"""What the rows share: their files, made once when first needed, and the commands under test."""

import subprocess
import sys
import tempfile
from functools import cached_property
from pathlib import Path

from benchmarks.measure import measure
from billsift.batch.resources import default_workers

PEERS = ("invoice2data==1.0.1", "pypdfium2", "rapidocr==3.10.*", "onnxruntime", "opencv-python-headless")
BILLSIFT = (sys.executable, "-m", "billsift")


class Bench:
    def __init__(self, args, scratch):
        self.args, self.scratch, self.cores = args, scratch, default_workers()

    @cached_property
    def peers(self):
        """The folder of the peers' programs. They have an environment of their own, so no version is forced on them."""
        home = self.args.peers.absolute()
        stamp = home / "installed.txt"
        if not stamp.exists() or stamp.read_text() != " ".join(PEERS):
            print(f"  (installing the peers into {home})", flush=True)
            subprocess.run([sys.executable, "-m", "venv", home], check=True)
            subprocess.run([home / "bin/pip", "install", "-q", "--disable-pip-version-check", *PEERS], check=True)
            stamp.write_text(" ".join(PEERS))
        return home / "bin"

    def files(self, kind, size):
        """A folder made by the function `kind` of benchmarks/inputs.py."""
        folder = self.scratch / f"{kind}-{size}"
        if not folder.exists():
            unfinished = Path(tempfile.mkdtemp(dir=self.scratch))
            measure(sys.executable, "-m", "benchmarks.inputs", kind, size, unfinished, *self.args.folders)
            unfinished.rename(folder)
        return folder

    @cached_property
    def digital(self):
        return self.files("digital", self.args.files)

    @cached_property
    def sample(self):
        """Fewer digital PDFs, for the rows that would take too long on all."""
        return self.files("digital", min(self.args.files, 200))

    @cached_property
    def scans(self):
        return self.files("scans", self.args.scans)

    def extract(self, *args):
        """The command as a user runs it, with its journal. The page is read even where XML is embedded."""
        output = self.scratch / "results.jsonl"
        return measure(*BILLSIFT, "extract", *args, "--ignore-xml", "-o", output)

    def warm(self, task, *args):
        """A task of benchmarks/warm.py, timed from inside its process, so without start-up."""
        cost = measure(sys.executable, "-m", "benchmarks.warm", task, *args)
        wall, cpu = map(float, cost.output.split())
        return cost._replace(wall=wall, cpu=cpu)


def listed(folder):
    return sorted(folder.iterdir())
