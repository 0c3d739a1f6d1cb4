"""A file on Hugging Face, through its own client, so that the user's settings and cache apply."""

import logging
import shutil
from pathlib import Path

from advrepro.core.checksums import matches
from advrepro.core.errors import InputError
from advrepro.data.fetch import fetch, from_url, scratch_in

log = logging.getLogger(__name__)

WEIGHTS = "model.safetensors"


def silence_hub() -> None:
    """Its warnings quote signed addresses."""
    from huggingface_hub.utils.logging import set_verbosity

    set_verbosity(logging.CRITICAL)


def from_hub(repository: str, revision: str, checksum: str, target: Path) -> None:
    from huggingface_hub import constants, hf_hub_url

    with scratch_in(target.parent) as scratch:
        if cached := _into_cache(repository, revision, checksum):
            # A copy, so that data_dir is whole without the cache, and on other machines.
            shutil.copyfile(cached, scratch / target.name).rename(target)
            return
    # This also serves when the cache is read-only or damaged, or the user's token has expired.
    source = from_url(hf_hub_url(repository, WEIGHTS, revision=revision), checksum)
    if constants.HF_HUB_OFFLINE:
        raise InputError(
            f"HF_HUB_OFFLINE is set, and Hugging Face's cache has no good copy of {repository}. "
            f"Unset it, or fetch {source.name} by hand and save it as {target}"
        )
    fetch([source], target, lambda draft: draft.rename(target))


def _into_cache(repository: str, revision: str, checksum: str) -> Path | None:
    from huggingface_hub import hf_hub_download

    silence_hub()
    log.info("Getting %s through Hugging Face's cache", repository)
    try:
        cached = Path(hf_hub_download(repository, WEIGHTS, revision=revision))
        if matches(cached, checksum):
            return cached
        log.warning("%s does not have the checksum %s", cached, checksum)
    except Exception as error:  # only its type is shown: its words can quote a signed address
        log.warning("huggingface_hub could not get %s (%s)", repository, type(error).__name__)
    return None
