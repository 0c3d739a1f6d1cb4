"""Execute the notebook on one scale's results, and save it as a notebook and as HTML."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupytext
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbconvert import HTMLExporter

from advrepro.jobs.command import run

INLINE = "module://matplotlib_inline.backend_inline"


def main(source: Path, results: Path, notebook: Path, html: Path) -> None:
    document = jupytext.read(source)
    _execute(document, results)
    document.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(document, notebook)
    # With no scripts to fetch, the page opens offline.
    exporter = HTMLExporter(mathjax_url="", require_js_url="")
    page, _ = exporter.from_notebook_node(document, {"metadata": {"name": "Exploring a run"}})
    html.write_text(page, encoding="utf-8")


def _execute(document: Any, results: Path) -> None:
    with TemporaryDirectory() as folder:
        # With no folders to search, the only kernel is this Python's, whatever else is installed.
        kernel = AsyncKernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            transport="ipc",
            connection_file=f"{folder}/kernel.json",
        )
        settings = {"ADVREPRO_RESULTS": str(results), "IPYTHONDIR": folder, "MPLBACKEND": INLINE}
        client = NotebookClient(document, km=kernel, record_timing=False)
        client.execute(env=os.environ | settings, cleanup_kc=True)


if __name__ == "__main__":
    run(main)
