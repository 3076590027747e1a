"""Counts a run's verdicts by device, for the tables of docs/figures.md."""

from collections import Counter
from typing import Any, Iterator

COLUMNS = ["pass", "xfail", "xpass", "skip"]


def device_rows(record: dict[str, Any]) -> Iterator[list[object]]:
    """Each device's driver, its count for each of COLUMNS, and how many of its cases were unexpected."""
    cases = [result for result in record["results"] if not result["case"].startswith("health::")]
    for device in record["runs"][0]["devices"]:
        results = [result for result in cases if result["device"] == device["label"]]
        counts = Counter(result["verdict"] for result in results)
        unexpected = sum(result["unexpected"] for result in results)
        platform, version = device["platform"]["name"], device["info"]["driver_version"]
        driver = version if version.startswith(platform) else f"{platform} {version}"
        yield [driver, *(counts[verdict] for verdict in COLUMNS), unexpected]


def sole_cause(record: dict[str, Any]) -> dict[str, Any]:
    """The cause of every unexpected result of a whole run. It is empty unless there is just one."""
    causes = {result.get("cause") for result in record["results"] if result["unexpected"]}
    is_sole = len(record["causes"]) == 1 and causes == {0} and not record["runs"][0]["incomplete"]
    return record["causes"][0] if is_sole else {}
