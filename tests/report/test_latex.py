import shutil
import subprocess

import pytest
from made_up_runs import configured, item_of

from advrepro.report.latex import to_latex
from advrepro.report.latex_text import SET_AS, escape
from advrepro.report.tables import Cell, Display, Row

# Controls to Cyrillic, more Latin and Greek, punctuation to dingbats, CJK, bold letters and emoji.
BLOCKS = [(0, 0x500), (0x1D00, 0x2800), (0x4E00, 0x4E10), (0x1D400, 0x1D410), (0x1F600, 0x1F610)]
CHARACTERS = "".join(chr(code) for block in BLOCKS for code in range(*block)) + "".join(SET_AS)
ITEM = item_of("mirp_table1", configured())


def latex_of(titles, caption="", flags=""):
    rows = [Row(title, [Cell("1.0", "[0.5, 1.5]")], flags and flags + title) for title in titles]
    table = Display([("Accuracy", 1)], ["Ours"], rows, "")
    return to_latex(ITEM, table, titles[0], caption)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ε ≤ 8, μ", r"$\varepsilon$ $\leq$ 8, $\mu$"),
        ("ℓ₂ 10⁻³", r"$\ell$\textsubscript{2} 10\textsuperscript{$-$}\textsuperscript{3}"),
        ("\u00b5 é e\u0301 ß", r"$\mu$ \'{e} \'{e} \ss{}"),
        ("a---b—c", "a-{}-{}-b---c"),
        ("中", r"{[}U+4E2D{]}\allowbreak{}"),
        ("\0\u202e", r"{[}U+FFFD{]}\allowbreak{}" * 2),
    ],
)
def test_a_character_is_a_command_or_its_code_point(text, expected):
    assert escape(text) == expected


def test_any_text_becomes_printable_ascii():
    assert all(" " <= character <= "~" for character in escape(CHARACTERS))


def test_a_long_table_continues_in_further_floats():
    tex = latex_of([f"m{number}" for number in range(200)])
    assert tex.count(r"\begin{table}") == 5 and tex.count(r"\label") == 1
    assert all(f"\nm{number} &" in tex for number in range(200))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="compiling needs pdflatex and booktabs")
def test_any_text_compiles_with_booktabs_alone(tmp_path):
    titles = [CHARACTERS[start : start + 20] for start in range(0, len(CHARACTERS), 20)]
    tables = latex_of(titles, CHARACTERS) + latex_of(["[ε]"], "".join(SET_AS), flags="diverged")
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}\listoftables"
    (tmp_path / "main.tex").write_text(f"{preamble}\n{tables}\\end{{document}}", encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "-draftmode", "main.tex"]
    failed = subprocess.run(command, cwd=tmp_path, capture_output=True).returncode
    log = (tmp_path / "main.log").read_text(errors="replace")
    assert not failed, log[-2000:]
    assert "Missing character" not in log and "Float too large" not in log
