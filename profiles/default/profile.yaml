# Snakemake reads this unless --workflow-profile names another. It also overrides --profile, so
# nothing that depends on the machine belongs here.

rerun-incomplete: true # a killed run carries on when the same command is given again
