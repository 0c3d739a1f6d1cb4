import json
import subprocess
import sys

import yaml
from made_up_runs import ROOT, configured

from advrepro.papers.catalogue import report_items


def test_snakemakes_report_lists_every_item_with_a_caption(tmp_path):
    settings = {"methods": {"mirp": {"title": "a </script> b"}}, "audit": {"pets": None}}
    settings["cifar100"] = {"data": {"source": "folder", "path": "b", "title": "a </script> b {c}"}}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(settings))
    items = report_items(configured(**settings)).values()
    shown = [item.files["png" if item.draw else "html"] for item in items]
    shown += ["paper.pdf", "claims.html"]
    for file in shown + [file.replace(".html", ".csv") for file in shown]:
        (tmp_path / "results/demo" / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "results/demo" / file).touch()
    options = ["-s", ROOT / "Snakefile", "--configfile", "mine.yaml", "--report", "report.html"]
    subprocess.run([sys.executable, "-m", "snakemake", *options], cwd=tmp_path, check=True)

    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "a </script> b" not in page
    listed, _ = json.JSONDecoder().raw_decode(page, page.index('{"results/demo/'))
    captions = {path.removeprefix("results/demo/"): x["caption"] for path, x in listed.items()}
    assert all("<strong>" in captions[file] for file in shown)
    assert "stand in for MNIST" in " ".join(captions["tables/audit_mnist_ways.html"].split())
    assert "on a &lt;/script&gt; b {c}." in " ".join(captions["tables/mirp_table2.html"].split())
