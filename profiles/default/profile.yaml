# Snakemake reads this unless --workflow-profile names another. It also overrides --profile, so
# nothing that depends on the machine belongs here.

rerun-incomplete: true # a killed run carries on when the same command is given again
scheduler: greedy # the other starts a solver whenever a job ends, and gains nothing here
