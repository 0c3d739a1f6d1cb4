import re
from pathlib import Path

from advrepro.workflow.targets import workflow_rules

PAGE = Path(__file__).parents[2] / "docs/architecture.md"


def test_the_graph_shows_every_rule_that_runs_a_job():
    graph = PAGE.read_text().split("```")[1]
    working = {rule.name for rule in workflow_rules() if rule.shellcmd}
    assert "typeset" in working
    assert working <= set(re.findall(r"\w+", graph))
