"""An S3 server on this machine, from moto. Nothing reaches any other address."""

import os
import subprocess
import sys
import uuid
from dataclasses import dataclass
from typing import Any

import pytest

KEY, SECRET, REGION = "test-key", "test/secret+value", "us-east-1"
# It has a process of its own, because deltalake holds the interpreter while it waits for a reply.
_SERVER = """
import sys
from moto.server import ThreadedMotoServer

server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
"""


@dataclass
class Bucket:
    name: str
    endpoint: str
    client: Any

    def url(self, key=""):
        return f"s3://{self.name}/{key}?region={REGION}&endpoint_override={self.endpoint}"

    def put(self, key, content):
        self.client.put_object(Bucket=self.name, Key=key, Body=content)
        return self.url(key)


@pytest.fixture(scope="session")
def s3_endpoint():
    pytest.importorskip("moto")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", _SERVER], text=True, **pipes) as server:
        yield f"http://127.0.0.1:{int(server.stdout.readline())}"


@pytest.fixture
def bucket(s3_endpoint, monkeypatch):
    """A new, empty bucket, with the credentials for it in the environment."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    settings = {
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_REGION": REGION,
        "AWS_DEFAULT_REGION": REGION,
        "AWS_ENDPOINT_URL": s3_endpoint,
        "AWS_ALLOW_HTTP": "true",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    client = pytest.importorskip("boto3").client("s3", REGION, endpoint_url=s3_endpoint)
    name = f"test-{uuid.uuid4().hex}"
    client.create_bucket(Bucket=name)
    return Bucket(name, s3_endpoint, client)
