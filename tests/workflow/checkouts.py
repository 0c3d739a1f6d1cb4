"""A throwaway copy of the project, to edit and to run Snakemake in."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
RESULTS = Path("results/demo")


class Checkout:
    def __init__(self, root, **settings):
        self.root, self.results = root, root / RESULTS
        for name in ("src", "rules", "profiles", "paper", "envs"):
            shutil.copytree(ROOT / name, root / name)
        for name in ("Snakefile", "config.yaml"):
            shutil.copy(ROOT / name, root)
        (root / "mine.json").write_text(json.dumps({"device": "cpu"} | settings))
        self.env = os.environ | {"PYTHONPATH": str(root / "src"), "CUDA_VISIBLE_DEVICES": ""}

    def forbid_torch(self):
        (self.root / "src/torch.py").write_text("raise SystemExit('torch was imported')")

    def start(self, *arguments, on_interrupt=signal.SIG_DFL, **settings):
        """Snakemake, leading a process group of its own. `settings` apply to this call alone."""
        (self.root / "extra.json").write_text(json.dumps(settings))
        options = ["--cores", "1", "--configfile", "mine.json", "extra.json"]
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", *map(str, arguments), *options],
            cwd=self.root,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, on_interrupt),
        )

    def run(self, *arguments, fails=False, **settings):
        process = self.start(*arguments, **settings)
        output, _ = process.communicate()
        assert (process.returncode != 0) == fails, output
        return output

    def pending(self, *targets, **settings):
        """The files that a run would write, relative to the scale's results."""
        rows = (
            line.split("\t") for line in self.run(*targets, "--summary", **settings).split("\n")
        )
        return {str(Path(row[0]).relative_to(RESULTS)) for row in rows if "update pending" in row}

    def plan(self, *targets, **settings):
        """The same with no suffixes, so that a job has one name."""
        return {file.rpartition(".")[0] for file in self.pending(*targets, **settings)}

    def edit(self, name, old, new):
        path = self.root / name
        assert old in path.read_text(), f"{name} no longer contains {old!r}"
        path.write_text(path.read_text().replace(old, new, 1))

    @contextmanager
    def restoring(self, *names):
        """Put these files back afterwards, with their dates."""
        paths = [self.root / name for name in names]
        before = [(path, path.read_bytes(), path.stat()) for path in paths]
        try:
            yield
        finally:
            for path, content, status in before:
                path.write_bytes(content)
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    def table(self, item):
        """Its rows, less the times."""
        with (self.results / f"tables/{item}.csv").open() as file:
            rows = csv.DictReader(file)
            return [row for row in rows if row["metric"] not in ("seconds", "minutes")]
