"""A checkpoint action that posts the verdict, and why, to a Slack-style webhook."""

import logging
import re
from typing import Any, Literal

from great_expectations.checkpoint import ActionContext, ValidationAction
from great_expectations.checkpoint.checkpoint import CheckpointResult

from kappa_expectations.gx.compat.names import MissingConfigVariableError, NotifyOn, pydantic
from kappa_expectations.gx.webhook import post
from kappa_expectations.report import chat
from kappa_expectations.report.results import PASSED, SEVERITIES, Report

logger = logging.getLogger(__name__)
_OVERWRITTEN = (
    "GX kept one result for validations with the same suite and batch id, so a failure may be "
    "hidden. `kappa-expectations run` keeps them all."
)


class AgreementWebhookAction(ValidationAction):
    """Post a checkpoint's verdict, and each expectation's summary, to a Slack-style webhook.

    A post that fails is tried three more times and then logged. It never changes the verdict.

    Args:
        name: The action's name in the checkpoint.
        webhook: The config variable that holds the URL, which is never stored or logged.
        notify_on: `all`, `success`, `failure`, or a severity, which means that one or worse.

    Raises:
        ValueError: If `webhook` is not a variable, and on a run if the variable holds no URL.

    Example:
        >>> AgreementWebhookAction(name="alert", webhook="${LABELS_WEBHOOK}").notify_on
        'all'
    """

    type: Literal["agreement_webhook"] = "agreement_webhook"
    webhook: str
    notify_on: NotifyOn = "all"

    class Config:
        validate_assignment = True

    @pydantic.validator("webhook")
    def _is_a_variable(cls, webhook: str) -> str:
        if not re.fullmatch(r"\$\{\w+\}", webhook):
            raise ValueError(
                "give a config variable, such as '${LABELS_WEBHOOK}', so that the URL is not "
                "saved with the checkpoint"
            )
        return webhook

    def run(
        self, checkpoint_result: CheckpointResult, action_context: ActionContext | None = None
    ) -> dict[str, Any]:
        definitions = checkpoint_result.checkpoint_config.validation_definitions
        # Resolved first, so that a missing variable shows before the day an alert is needed.
        url = self._url(definitions[0].data_source.data_context)
        results: list[Any] = [
            each.to_json_dict() for each in checkpoint_result.run_results.values()
        ]
        results += [{"meta": {"error": _OVERWRITTEN}}] * (len(results) < len(definitions))
        report = Report.of(results, self.notify_on if self.notify_on in SEVERITIES else "info")
        if not self._wants(report):
            return {"posted": False}
        if failure := post(url, chat.payload(report, checkpoint_result.name)):
            logger.error(
                "The action %r could not post to %s: %s.", self.name, self.webhook, failure
            )
            return {"posted": False, "error": failure}
        return {"posted": True}

    def _wants(self, report: Report) -> bool:
        """A severity means that one or worse, and a run that checked nothing is a failure."""
        return self.notify_on == "all" or (report.status == PASSED) == (self.notify_on == "success")

    def _url(self, context: Any) -> str:
        try:
            url = str(context.config_provider.substitute_config(self.webhook)).strip()
        except MissingConfigVariableError:
            raise ValueError(
                f"{self.webhook} is set neither in the environment nor in config_variables.yml"
            ) from None
        if not url.startswith(("https://", "http://")):
            raise ValueError(f"{self.webhook} does not hold an http or https URL")
        return url
