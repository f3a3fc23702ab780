"""pytest as a check."""

from agentbench.checks.base import Evidence
from agentbench.checks.drivers import drive
from agentbench.checks.test_run import Results, TestRun


class Pytest(TestRun):
    """Passes when pytest reports every expected test as passed. A skipped or missing one fails."""

    def results(self, evidence: Evidence, planted: str) -> Results:
        changed = [path for path, file in evidence.trace.changes.items() if file and path.endswith(".py")]
        job = {"paths": self.path, "planted": planted, "changed": changed}
        done, reports = drive(evidence.fresh_cell(), "run_pytest.py", job, self.timeout)
        outcomes = {str(each["test"]): str(each.get("outcome"))[:300] for each in reports if "test" in each}
        rigging = next((str(each["rigging"])[:300] for each in reports if "rigging" in each), None)
        return Results(done, outcomes, started=bool(reports), rigging=rigging)
