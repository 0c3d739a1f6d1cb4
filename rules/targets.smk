# A target for each item, each experiment, each paper and each part of the audit.

for target, files in PIPELINE.targets.items():
    if target != "all":

        rule:
            name:
                target
            input:
                files,
