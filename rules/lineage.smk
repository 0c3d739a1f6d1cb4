# Give each job a param that stands for the params of all the jobs before it.
#
# A job that fails or is stopped loses its outputs, and Snakemake forgets why it had to run. What
# was made from the old outputs would then pass for up to date. With this param it does not.

from functools import cache, partial
from hashlib import sha256

from snakemake.jobs import Job


def lineage(rule, wildcards):
    files = Job(rule, workflow.dag, dict(wildcards)).input
    return sha256(repr(sorted(map(recipe_of, map(str, files)))).encode()).hexdigest()[:16]


@cache
def recipe_of(file):
    for rule in workflow.rules:
        if rule.is_producer(file):
            return repr(Job(rule, workflow.dag, rule.get_wildcards(file)).non_derived_params)
    return ""


for each in workflow.rules:
    if each.shellcmd:
        each.set_params(lineage=partial(lineage, each))
