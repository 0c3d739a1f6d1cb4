// The report. Every result and setting in it comes from facts.json, which the typeset job writes.
#import "lib/style.typ": style
#show: style

#include "sections/front.typ"
#include "sections/verdicts.typ"
#include "sections/introduction.typ"
#include "sections/methods.typ"
#include "sections/fogdm.typ"
#include "sections/mirp.typ"
#include "sections/audit.typ"
#include "sections/departures.typ"

#{
  show bibliography: set text(9.5pt)
  bibliography("references.bib", title: "References", style: "ieee")
}

#counter(heading).update(0)
#set heading(numbering: "A.1", supplement: "Appendix")
#include "sections/settings.typ"
#include "sections/provenance.typ"
