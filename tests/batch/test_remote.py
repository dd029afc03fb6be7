import os

import boto3
import pytest
from batch.papers import extract, fill, records
from moto.server import ThreadedMotoServer

from billsift.batch.remote import without_secrets


@pytest.fixture
def s3(monkeypatch):
    """Keys and endpoint are explicit, so that no library looks for them anywhere else."""
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    settings = {
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_ENDPOINT_URL": endpoint,
        "FSSPEC_S3_ENDPOINT_URL": endpoint,
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    yield boto3.client("s3", endpoint_url=endpoint)
    server.stop()


def test_a_bucket_gives_the_same_results_as_a_folder(s3, tmp_path):
    folder = fill(tmp_path / "in", 2)
    fill(folder / "März 2025", 1).joinpath("001.pdf").write_bytes(b"%PDF-cut short")
    (folder / "notes.txt").write_text("not an invoice")
    s3.create_bucket(Bucket="bills")
    s3.put_object(Bucket="bills", Key="in/", Body=b"")
    for file in filter(lambda path: path.is_file(), folder.rglob("*")):
        s3.put_object(Bucket="bills", Key=str(file.relative_to(tmp_path)), Body=file.read_bytes())

    local = records(extract("in", "in/notes.txt", cwd=tmp_path).stdout)
    run = extract("s3://bills/in/", "s3://bills/in/notes.txt", "--workers", 1)
    assert len(local) == 4
    assert records(run.stdout) == [record | {"file": f"s3://bills/{record['file']}"} for record in local]
    assert run.returncode == 1

    missing = extract("s3://bills/typo")
    assert (missing.returncode, missing.stdout) == (2, b"")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("sftp://ann:se@cret@files.example/a.pdf", "sftp://ann@files.example/a.pdf"),
        ("https://files.example/a.pdf?signature=1", "https://files.example/a.pdf"),
        ("s3://bills/why?/a@b.pdf", "s3://bills/why?/a@b.pdf"),
    ],
)
def test_secrets_in_a_url_are_not_shown(url, shown):
    assert without_secrets(url) == shown
