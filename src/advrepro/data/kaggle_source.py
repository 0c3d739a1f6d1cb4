"""A Kaggle dataset as a source. The kaggle package signs in; `fetch` retries and receives."""

from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from typing import Any
from unittest.mock import patch

import requests
from requests.adapters import HTTPAdapter

from advrepro.data import fetch
from advrepro.data.fetch import Headers, Source, SourceError

SIGN_IN = "Set KAGGLE_API_TOKEN to a valid token from kaggle.com/settings"


def from_kaggle(owner: str, dataset: str, version: int) -> Source:
    address = f"https://www.kaggle.com/datasets/{owner}/{dataset}"
    return Source(address, partial(_request, owner, dataset, version))


def _request(owner: str, dataset: str, version: int, headers: Headers) -> requests.Response:
    send = HTTPAdapter.send

    def send_our_way(adapter: HTTPAdapter, request: Any, **options: Any) -> requests.Response:
        if request.method == "GET":  # for the file, to which the API's POST is redirected
            request.headers.update(headers)
        options["timeout"] = fetch.TIMEOUT
        return send(adapter, request, **options)

    try:
        # The package takes no time-out or headers, and its import prints advice on signing in.
        with patch.object(HTTPAdapter, "send", send_our_way), redirect_stdout(StringIO()):
            import kaggle  # signs in, so it must wait until a download is needed
            from kagglesdk.datasets.types.dataset_api_service import ApiDownloadDatasetRequest

            request = ApiDownloadDatasetRequest()
            request.owner_slug = owner
            request.dataset_slug = dataset
            request.dataset_version_number = version
            with kaggle.api.build_kaggle_client() as client:
                return client.datasets.dataset_api_client.download_dataset(request)
    except requests.RequestException as error:
        if error.response is not None and (status := error.response.status_code) in (401, 403):
            raise SourceError(f"Kaggle refused access (HTTP {status}). {SIGN_IN}") from None
        raise
    except Exception as error:  # a malformed token, for one, is quoted in its traceback
        raise SourceError(f"the kaggle package raised {type(error).__name__}. {SIGN_IN}") from None
