// The report, and the findings. Every result and setting comes from facts.json, which a job writes.
#import "lib/style.typ": style
#show: style

#include "sections/front.typ"
#include "sections/introduction.typ"
#include "sections/methods.typ"
#include "sections/reproduced.typ"
#include "sections/budgets.typ"
#include "sections/training.typ"
#include "sections/additions.typ"
#include "sections/discussion.typ"

#{
  show bibliography: set text(9pt)
  bibliography("references.bib", title: "References", style: "ieee")
}

#pagebreak()
#counter(heading).update(0)
#set heading(numbering: "A.1", supplement: "Supplement")
#include "supplement/contents.typ"
#include "supplement/verdicts.typ"
#include "supplement/definitions.typ"
#include "supplement/fogdm.typ"
#include "supplement/mirp.typ"
#include "supplement/audit.typ"
#include "supplement/departures.typ"
#include "supplement/settings.typ"
#include "supplement/provenance.typ"
