"""A user's attack through the workflow, and the export of an attack's images."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
import torch
import yaml
from PIL import Image
from toys import inputs_for, small_net
from workflow.checkouts import ROOT, Checkout

from advrepro import evaluate
from advrepro.attacks import DeepFool
from advrepro.jobs.export import as_text, export, summary

TINY = {
    "data": {"train_images": 300, "test_images": 100},
    "recipe": {"epochs": 3},
    "sample": {"images": 12, "shown": ["3"]},
    "attacks": dict.fromkeys(["cw", "deepfool", "fogdm", "gsdm"]) | {"pgd": {"steps": 2}},
}


def test_success_is_that_of_the_files(tmp_path):
    model = small_net(dtype=torch.float32)
    images, _ = inputs_for(model, dtype=torch.float32)
    images = (images * 255).round() / 255
    labels = model(images).argmax(1)
    outcome = evaluate(model, images, labels, DeepFool())  # so close that rounding undoes some
    index = export(model, np.arange(len(images)), images, outcome, tmp_path)

    def read(column):
        arrays = [np.array(Image.open(tmp_path / name)) for name in index[column]]
        return torch.tensor(np.stack(arrays)).permute(0, 3, 1, 2) / 255

    assert torch.equal(read("source"), images)
    assert (read("adversarial") - outcome.adversarial).abs().max() < 0.501 / 255
    fooled = model(read("adversarial")).argmax(1) != labels
    assert index["fooled"].tolist() == fooled.tolist()
    assert summary(index)["fooled"].tolist() == [0, len(images), int(fooled.sum())]
    assert 0 < fooled.sum() < len(images)


@pytest.mark.parametrize("name", ["=1+1", "+x", "-x", "@x", "\t=x"])
def test_no_class_name_is_a_formula(name):
    assert as_text(name) == f"'{name}"
    assert as_text(f"cat {name}") == f"cat {name}"


def test_a_file_becomes_a_row_is_exported_and_reruns_alone(tmp_path):
    (private := tmp_path / "private folder").mkdir()
    code = private / "own_attack.py"
    shutil.copy(ROOT / "examples/own_attack.py", code)
    (root := tmp_path / "project").mkdir()
    project = Checkout(root, mnist=TINY)
    mine = yaml.safe_load((ROOT / "examples/own_attack.yaml").read_bytes())
    mine["mnist"]["attacks"]["mi_fgsm"]["code"] = f"{code}:mi_fgsm"

    project.run("fogdm_table2", "results/demo/export/mnist/mi_fgsm", **mine)
    assert {"pgd", "mi_fgsm"} <= {row["method"] for row in project.table("fogdm_table2")}
    stem = project.results / "runs/mnist/attacks/mi_fgsm"
    record = stem.with_suffix(".json").read_text()
    assert json.loads(record)["passes"] == 10
    assert "own_attack.py:mi_fgsm" in record and "private" not in record
    rows = pd.read_csv(stem.with_suffix(".csv"))
    index = pd.read_csv(project.results / "export/mnist/mi_fgsm/index.csv")
    assert index["image"].equals(rows["image"]) and index["label_name"].equals(rows["label"])
    assert index["fooled_in_memory"].equals(rows["predicted"] != rows["label"])
    np.testing.assert_allclose(index["l2"], rows["l2"], rtol=0.02)

    project.forbid_torch()
    code.write_text(code.read_text().replace("p=1", "p=2"))
    plan = project.plan("fogdm_table2", **mine)
    assert plan == {"runs/mnist/attacks/mi_fgsm", "tables/fogdm_table2"}
