#import "../lib/facts.typ": facts
#import "../lib/style.typ": accent, grey

#text(17pt, weight: "bold", fill: accent)[Supplement]

The papers' figures and tables keep their numbers, under the prefix FOGDM for the first paper and MIRP for the
second. Those that we add have the prefix Audit. Each caption ends with the command that makes it again.
#if not facts.kept [Add any other `--config` or `--configfile` options with which this run was made.]

#set outline.entry(fill: text(fill: grey, repeat(gap: 0.3em)[.]))
#context outline(title: none, target: heading.where(level: 1).after(here()))
