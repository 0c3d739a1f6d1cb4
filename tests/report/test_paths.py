import pytest

from advrepro.core.paths import without_folders


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/home/ann/my work/a.pt", "…/a.pt"),
        ("~/code/net.py:Net", "…/net.py:Net"),
        ("$HOME/a.pt", "…/a.pt"),
        ("../ann/a.pt", "…/a.pt"),
        ("C:\\Users\\ann\\a.pt", "…/a.pt"),
        ("file:///home/ann/a.pt", "…/a.pt"),
        ("/home/ann.lee", "a folder"),
        ("--weights=/home/ann/a.pt", "--weights=…/a.pt"),
        *((text, text) for text in ("./a.pt", "timm/resnet18", "8/255", "a / b", "w/ or /o")),
    ],
)
def test_a_path_outside_the_working_folder_is_cut_to_its_file(text, expected):
    assert without_folders(text) == expected


def test_a_title_is_no_path_unless_it_is_an_argument():
    given = {"title": "/r/birds", "arguments": {"title": "/home/ann", "/home/ann/a.pt": [1, "~/b"]}}
    hidden = {"title": "/r/birds", "arguments": {"title": "a folder", "…/a.pt": [1, "a folder"]}}
    assert without_folders(given) == hidden
