import json
import logging
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import great_expectations as gx
import pytest

import kappa_expectations as kx
from kappa_expectations.gx import webhook
from tests.report.support import GOOD, POOR, command, pair

SECRET = "T0-s3cr3t"


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.append((self.path, body["text"]))
        self.server.last = {**body, "agent": self.headers["User-Agent"]}
        if status := self.server.refusals.pop(0) if self.server.refusals else self.server.status:
            self.send_response(status)
            self.send_header("Retry-After", self.server.retry_after)
            self.send_header("Location", "/moved")
            self.end_headers()

    def log_message(self, *arguments):
        """The server's own log would hold the secret."""


@pytest.fixture
def hook(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.posts, server.status, server.refusals, server.retry_after = [], 200, [], "0"
        monkeypatch.setattr(webhook, "RETRIES", webhook.RETRIES.new(backoff_factor=0))
        server.url = f"http://127.0.0.1:{server.server_port}/{SECRET}"
        monkeypatch.setenv("LABELS_WEBHOOK", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def alerting(project, *frames, expectations=None, **options):
    action = kx.AgreementWebhookAction(name="alert", webhook="${LABELS_WEBHOOK}", **options)
    batches = [project.file(f"feed{at}", frame) for at, frame in enumerate(frames)]
    return project.checkpoint(batches, expectations or [pair()], actions=[action])


def test_the_summary_is_posted_and_the_url_is_neither_stored_nor_logged(project, hook, caplog):
    caplog.set_level(logging.DEBUG)
    hook.refusals = [503, None]
    alerting(project, POOR).run()
    ((path, text),) = set(hook.posts)
    assert path == f"/{SECRET}"
    assert text.startswith("gate FAILED: 0 of 1 expectation met")
    assert "0.400 is below the minimum of 0.6" in text
    files = [path.read_text() for path in project.root.rglob("*") if path.is_file()]
    assert SECRET not in "".join([caplog.text, *files])


def test_the_url_can_come_from_the_variables_file(project, hook, monkeypatch):
    monkeypatch.delenv("LABELS_WEBHOOK")
    alerting(project, POOR)
    (project.root / "gx/uncommitted/config_variables.yml").write_text(f"LABELS_WEBHOOK: {hook.url}")
    assert command("run", "gate").exit_code == 1
    assert len(hook.posts) == 1


@pytest.mark.parametrize(
    ("frame", "notify_on", "posts"),
    [
        (GOOD, "failure", 0),
        (POOR, "failure", 1),
        (POOR, "critical", 1),
        (GOOD, "all", 1),
        (POOR, "info", 1),
        (POOR, "success", 0),
    ],
)
def test_notify_on(project, hook, frame, notify_on, posts):
    alerting(project, frame, notify_on=notify_on).run()
    assert len(hook.posts) == posts


@pytest.mark.parametrize(
    ("refusals", "retry_after", "posts", "failure"),
    [
        ([], "0", 1, None),
        ([429, 502, None], "0", 4, None),
        ([500] * 4, "0", 4, "HTTP status 500"),
        ([403], "0", 1, "HTTP status 403"),
        ([429], "3600", 1, "HTTP status 429"),
        ([429], "soon", 1, "HTTP status 429"),
    ],
)
def test_only_a_passing_failure_is_retried(hook, refusals, retry_after, posts, failure):
    hook.refusals, hook.retry_after = list(refusals), retry_after
    assert (webhook.post(hook.url, {"text": "x"}), len(hook.posts)) == (failure, posts)


def test_a_retry_waits_as_long_as_it_is_told(hook, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    hook.refusals, hook.retry_after = [429], "30"
    assert (webhook.post(hook.url, {"text": "x"}), waits) == (None, [30])


def test_a_post_names_the_product_and_has_slack_fetch_no_link(project, hook):
    alerting(project, POOR).run()
    assert hook.last["agent"].startswith("kappa-expectations/")
    assert hook.last["unfurl_links"] is hook.last["unfurl_media"] is False


@pytest.mark.parametrize("status", [404, 302, None])
def test_a_failed_post_is_reported_without_the_url(project, hook, status):
    hook.status = status
    alerting(project, POOR)
    result = command("run", "gate")
    assert result.exit_code == 1
    assert "could not post to ${LABELS_WEBHOOK}" in result.stderr
    assert SECRET not in result.output


@pytest.mark.parametrize("value", [None, SECRET])
def test_a_missing_or_malformed_url_is_loud_even_on_a_pass(project, monkeypatch, value):
    monkeypatch.delenv("LABELS_WEBHOOK", raising=False)
    if value:
        monkeypatch.setenv("LABELS_WEBHOOK", value)
    alerting(project, GOOD, notify_on="failure")
    result = command("run", "gate")
    assert result.exit_code == 2
    assert "LABELS_WEBHOOK" in result.stderr
    assert SECRET not in result.output


def test_a_literal_url_is_refused_without_being_quoted(hook):
    with pytest.raises(ValueError, match="config variable") as raised:
        kx.AgreementWebhookAction(name="alert", webhook=hook.url)
    assert SECRET not in str(raised.value)


def test_a_missing_batch_raises_an_alert(project, hook):
    alerting(project, GOOD, notify_on="critical")
    (project.root / "data/feed0.csv").unlink()
    command("run", "gate")
    assert hook.posts[0][1].startswith("gate COULD NOT RUN")


def test_a_result_that_gx_overwrote_raises_an_alert(project, hook):
    alerting(project, POOR, GOOD, notify_on="failure").run()
    assert "a failure may be hidden" in hook.posts[0][1]


def test_a_process_that_imports_only_gx_posts_too(project, hook):
    alerting(project, POOR)
    code = "import great_expectations as gx; gx.get_context().checkpoints.get('gate').run()"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    assert "below the minimum" in hook.posts[0][1]


def test_a_project_that_does_not_load_the_plugin_fails_loudly(project, hook):
    alerting(project, POOR, expectations=[gx.expectations.ExpectTableRowCountToEqual(value=1)])
    code = "import great_expectations as gx; gx.get_context().checkpoints.get('gate').run()"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode != 0
    assert "agreement_webhook" in result.stderr
