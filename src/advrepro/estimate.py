"""`advrepro --estimate`: time each network on this machine, and add up the jobs that would run."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import torch

from advrepro.attacks import PGD
from advrepro.attacks.evaluation import evaluate
from advrepro.core.fields import Precision
from advrepro.core.hardware import has_bfloat16, pick_device
from advrepro.core.text import counted
from advrepro.data.record import DataRecord
from advrepro.models.built_in import built_in
from advrepro.models.own import own_architecture
from advrepro.runs.job import describe_environment
from advrepro.workflow.forecast import COLD_START, Pace, Subject, roughly, wall_seconds
from advrepro.workflow.watch import Watch

STEPS = 2
LONG_ENOUGH = 0.15  # seconds
MOST_IMAGES = 256
BFLOAT16_GAIN = 2  # in training; see docs/performance.md


def measure_pace(subject: Subject, device: torch.device) -> Pace:
    """By PGD on noise, with random weights: at one image, and at as many as take a moment."""
    known = {"title": "noise", "source": "", "stand_in": True, "complete": False, "checksums": {}}
    classes = subject.network.classes or subject.classes or ("0", "1")
    sizes = {"classes": classes, "train_images": 0, "test_images": 0}
    data = DataRecord.model_validate(known | sizes | {"shape": subject.shape})
    if subject.network.is_shipped:
        model = built_in(subject.network, data, len(classes)).to(device)
    else:
        model = own_architecture(subject.network, data, len(classes), device)
    # As a plain function its length is unknown, so it gets the faster copy that a real job would.
    attack = PGD(radius=0.01, step_size=0.01, steps=STEPS, keep="last").__call__

    def step_seconds(count: int) -> float:
        images, labels = torch.rand(count, *subject.shape), torch.zeros(count, dtype=torch.int64)
        precision: Precision = "auto" if device.type == "cuda" else "float32"
        return evaluate(model, images, labels, attack, precision=precision).seconds / STEPS

    count, alone = 1, min(step_seconds(1), step_seconds(1))
    seconds = alone
    while seconds * STEPS < LONG_ENOUGH and count < MOST_IMAGES:
        seconds = step_seconds(count := 4 * count)
    gain = (
        BFLOAT16_GAIN if subject.bfloat16 and device.type == "cpu" and has_bfloat16(device) else 1
    )
    return Pace(seconds / count / gain, max(alone - seconds / count, 0))


def estimate(watch: Watch) -> Iterator[str]:
    """The lines to print."""
    if not (tasks := list(watch.tasks().values())):
        yield "Nothing is to be run."
        return
    device, cores = pick_device(watch.config.device), watch.cores
    torch.set_num_threads(1)  # jobs are weighed in the seconds of one core
    subjects = {task.subject.key: task.subject for task in tasks if task.subject}
    paces = {key: measure_pace(subject, device) for key, subject in subjects.items()}
    on_gpu = device.type == "cuda"
    tasks = [task._replace(on_gpu=on_gpu and task.subject is not None) for task in tasks]
    timed = [(task, task.seconds(lambda subject: paces[subject.key])) for task in tasks]
    total = wall_seconds(timed, cores, watch.gpus) + (COLD_START if subjects else 0)

    name = describe_environment(device, torch.float32).hardware.partition(",")[0]
    machine = counted(watch.gpus, "GPU") if on_gpu else counted(cores, "core")
    jobs = counted(len(tasks), "job")
    yield f"{jobs} would take about {roughly(total)} on {machine} ({name})."
    counts, seconds = Counter(task.rule for task in tasks), defaultdict[str, float](float)
    for task, each in timed:
        seconds[task.rule] += each
    for rule in sorted(seconds, key=seconds.__getitem__, reverse=True):
        if (share := seconds[rule] / sum(seconds.values())) >= 0.05:
            yield f"  {share:>4.0%} of the work is {rule} ({counted(counts[rule], 'job')})"
    yield "That is rough, and leaves out downloads. Runs that are finished are not counted."
    if watch.gpus and not on_gpu:
        yield "This machine has no GPU. For a cluster's time, run this on one of its GPU nodes."
