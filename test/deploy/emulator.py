"""Runs MiniStack on loopback, with every workaround that the tests need.

Each numbered part below changes the emulator, and none the template. They name
its internals, so a new version of it fails here at once.

One more lies outside this process. The bucket's policy refuses plain HTTP, and
MiniStack's own TLS would also take port 443. So the tests put an HTTPS proxy in
front, which sets X-Forwarded-Proto, and is the AWS_ENDPOINT_URL that they give.
"""

import datetime
import os
import sys

if not os.environ.get("AWS_ENDPOINT_URL", "").startswith("https://127.0.0.1:"):
    sys.exit("AWS_ENDPOINT_URL must be on loopback, or the functions would reach for AWS")

# Left alone, MiniStack listens on every interface, opens two more ports, and
# removes the Docker containers that have its label. It reads these on import.
os.environ.update(
    BIND_HOST="127.0.0.1",
    IOT_MTLS_ENABLED="0",
    SFTP_ENABLED="0",
    DOCKER_HOST="unix://" + os.path.abspath("missing.sock"),
    AWS_EC2_METADATA_DISABLED="true",
    AUTH="true",
)

from ministack import app
from ministack.core import iam_actions
from ministack.services import eventbridge, lambda_svc, s3, scheduler


def around(module, name):
    """Replaces a module's function with one that is handed the original first."""
    original = getattr(module, name)

    def install(wrapper):
        setattr(module, name, lambda *args, **named: wrapper(original, *args, **named))

    return install


# Where MiniStack differs from AWS.


# 1. A Number parameter reaches the queue's poller as text, and crashes it.
@around(lambda_svc, "_sqs_esm_concurrency")
def _(original, mapping, *rest):
    scaling = {name: int(value) for name, value in mapping.get("ScalingConfig", {}).items()}
    return original({**mapping, "ScalingConfig": scaling}, *rest)


# 2. It asks for sqs:SendMessageBatch, which is no IAM action.
@around(iam_actions, "extract_iam_action")
def _(original, *request):
    action = original(*request)
    return "sqs:SendMessage" if action == "sqs:SendMessageBatch" else action


# 3. It leaves the scheduler's placeholder in a schedule's input.
@around(eventbridge, "_invoke_target")
def _(original, target, *rest, **named):
    if target.get("Input"):
        now = datetime.datetime.now(datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        target = {**target, "Input": target["Input"].replace("<aws.scheduler.scheduled-time>", now)}
    return original(target, *rest, **named)


# Where a test cannot wait as AWS would.


# 4. A failed message comes again at once, and not after its visibility timeout.
@around(lambda_svc, "_run_sqs_batch")
def _(original, mapping, function, event, batch, *rest):
    original(mapping, function, event, batch, *rest)
    for message in batch:
        message["visible_at"] = 0


# 5. S3 queues an event before it answers, so that an empty queue proves that
# none is coming.
@around(s3, "_fire_s3_event_async")
def _(_original, *event, **named):
    s3._fire_s3_event(*event, **named)


# 6. Schedules are looked at every second, and not every ten.
assert scheduler._SCHEDULE_TICK_INTERVAL == 10
scheduler._SCHEDULE_TICK_INTERVAL = 1

app.main()
