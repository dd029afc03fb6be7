import os

import pytest

from billsift.batch.resources import ONE_THREAD

os.environ.update(ONE_THREAD)


@pytest.fixture(autouse=True, scope="session")
def private_ocr_cache(tmp_path_factory):
    os.environ["BILLSIFT_CACHE"] = str(tmp_path_factory.mktemp("ocr-cache"))
