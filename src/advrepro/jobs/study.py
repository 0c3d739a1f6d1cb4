"""Run several attacks on the same images, and store a row for each attack and image."""

from advrepro.attacks.settings import runnable
from advrepro.jobs.command import run
from advrepro.papers.audit.rows import audited, joined
from advrepro.papers.audit.runs import StudyRun
from advrepro.runs.job import Job, Part
from advrepro.runs.samples import draw


def main(job: Job[StudyRun]) -> None:
    study = job.run.study
    sample = draw(job.images, job.run.split, study.images, job.run.seed)

    def work(name: str) -> Part:
        return audited(job, runnable(study.attacks[name]), sample, batch_size=study.batch_size)

    job.save(joined("variant", study.attacks, job.in_parts(work, study.attacks, str)))


if __name__ == "__main__":
    run(main)
