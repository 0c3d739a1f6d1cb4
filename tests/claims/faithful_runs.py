"""Made-up runs whose records say all that a full run's would, over few rows."""

from report.made_up_runs import PAPER, MadeUp

from advrepro.analysis.published import read_published
from advrepro.claims.claim import read_claims
from advrepro.claims.ledger import decide
from advrepro.papers.departures import Reference
from advrepro.papers.evidence import Evidence
from advrepro.papers.ledger import reader_of

CLAIMS = {f"{x.id}{x.letter}" if x.letter else x.id: x for x in read_claims(PAPER / "claims.yaml")}
PUBLISHED = read_published(PAPER / "published.csv")
REFERENCE = Reference(PAPER / "settings.yaml")


class Faithful(MadeUp):
    def _count(self, name, images):
        return 200

    def _data(self, data):
        record = super()._data(data)
        side = data.size or record.shape[1]
        return record.model_copy(update={"shape": (record.shape[0], side, side)})


def evidence_in(results, locations=None):
    records = (results / "runs").rglob("*.json")
    found = (path.relative_to(results).with_suffix("").as_posix() for path in records)
    return Evidence(results, found if locations is None else locations, REFERENCE)


def decided(evidence, *ids):
    """The rows of these claims, or of all, by id."""
    reader = reader_of(evidence)
    return {key: decide(CLAIMS[key], reader, PUBLISHED) for key in ids or CLAIMS}
