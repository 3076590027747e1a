"""Runs pytest for clvet, and writes what happens as JSON lines.

Usage: clvet_pytest.py REPORT_FILE REQUEST_FILE PYTEST_ARGUMENT...
The request's `tests` are `null` to collect, or else collected tests, to run them.
"""

from __future__ import annotations

import gc
import hashlib
import json
import marshal
import os
import random
import re
import sys
from collections import Counter, defaultdict
from json import dumps
from os import write
from typing import Any

import pytest

# pyopencl puts the device's name into its test ids, and some builds its address too.
DEVICE_SPELLINGS = [
    (r" at 0x[0-9a-f]+", ""),
    (r"<pyopencl\.Device '.*?' on '.*?'>", "device"),
    (r"<pyopencl\.Platform '.*?'>", "platform"),
    (r"<context factory for device>?", "device"),
]


def without_device(name: str) -> str:
    test, bracket, parameters = name.partition("[")
    for pattern, replacement in DEVICE_SPELLINGS:
        parameters = re.sub(pattern, replacement, parameters)
    for word in ("device", "platform"):
        spelling = os.environ.get(f"CLVET_{word.upper()}_NAME")
        if spelling:
            parameters = parameters.replace(spelling, word)
    return test + bracket + parameters


def file_of(node: Any) -> str:
    return str(getattr(node, "path", None) or node.fspath)


def function_of(node: Any) -> str:
    """What all the parameter sets of a test share."""
    return node.nodeid.partition("::")[2].partition("[")[0]


def fingerprint(callspec: Any) -> str:
    """Of a test's parameter values. An id such as `case0` tells only their place, which may vary."""
    if callspec is None:
        return ""
    texts = []
    for name, value in sorted({**getattr(callspec, "funcargs", {}), **callspec.params}.items()):
        try:
            text = repr(value)
            texts += [name, text, repr(getattr(value, "__dict__", "")) if " at 0x" in text else ""]
        except Exception:
            texts.append(name)
    text = re.sub(" at 0x[0-9a-f]+", "", " ".join(texts))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def attributes_of(item: Any) -> list[str] | None:
    """The names that lead from its module to an ordinary test function."""
    names, node = [], item
    while isinstance(node, (pytest.Function, pytest.Class)):
        names.append(getattr(node, "originalname", node.name))
        node = node.parent
        if not hasattr(getattr(node, "obj", None), names[-1]):
            return None
    return names if names and isinstance(node, pytest.Module) else None


def short_paths(files: set[str]) -> dict[str, str]:
    """Each file's name, with as many folders as tell it from the others."""

    def tail(file: str, parts: int) -> str:
        return "/".join(file.split(os.sep)[-parts:])

    paths: dict[str, str] = {}
    parts = 0
    while len(paths) < len(files):
        parts += 1
        users = Counter(tail(file, parts) for file in files)
        paths = {**{file: tail(file, parts) for file in files if users[tail(file, parts)] == 1}, **paths}
    return paths


def failure_message(report: Any) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash:
        return str(crash.message)
    lines = report.longreprtext.splitlines() or ["pytest reported a failure"]
    errors = [line[1:].strip() for line in lines if line.startswith("E ")]
    return (errors or lines)[-1]


def said(report: Any) -> dict[str, Any]:
    verdict, message = report.outcome, ""
    if verdict in ("failed", "rerun"):
        message = failure_message(report)
    elif hasattr(report, "wasxfail"):
        verdict = "xfailed" if report.skipped else "xpassed"
        message = re.sub("^reason: ", "", report.wasxfail) or "no reason given"
        if message.startswith("[NOTRUN]"):
            verdict, message = "skipped", "upstream does not run it:" + message[len("[NOTRUN]") :]
    elif report.skipped:
        reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
        message = re.sub("^Skipped: ", "", reason)
    result = {"verdict": verdict, "message": message, "details": report.longreprtext[-8000:] if report.longrepr else ""}
    if hasattr(report, "context"):
        result["subtest"] = report.head_line
    return result


def keep_rewritten_modules(folder: str) -> None:
    """pytest would rewrite a file's assertions in every process, since it may not write beside the file."""
    from _pytest.assertion import rewrite

    original = rewrite._rewrite_test

    def rewrite_once(path: Any, config: Any) -> Any:
        key = repr((str(path), sys.version, pytest.__version__)).encode() + path.read_bytes()
        kept = os.path.join(folder, hashlib.sha256(key).hexdigest())
        if os.path.exists(kept):
            with open(kept, "rb") as file:
                return os.stat(path), marshal.loads(file.read())
        stat, code = original(path, config)
        os.makedirs(folder, exist_ok=True)
        with open(f"{kept}.{os.getpid()}", "wb") as file:
            marshal.dump(code, file)
        os.replace(file.name, kept)
        return stat, code

    rewrite._rewrite_test = rewrite_once


class Plugin:
    """What collecting and running share."""

    def __init__(self, report_file: str, directory: str) -> None:
        # Opened now, since a test may replace `open`.
        self.reports = os.open(report_file, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self.directory = directory
        self.turned_off: list[str] = []
        self.found: dict[Any, dict[str, Any]] = {}
        self.seen: Counter[tuple[str, ...]] = Counter()

    def write(self, kind: str, body: Any) -> None:
        write(self.reports, dumps({kind: body}, ensure_ascii=False).encode(errors="replace") + b"\n")

    def turn_off(self, options: Any, name: str, off: Any, spelling: str) -> None:
        if getattr(options, name, None) not in (None, off):
            setattr(options, name, off)
            self.turned_off.append(spelling)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Any:
        # The coverage of one test means nothing.
        self.turn_off(early_config.known_args_namespace, "cov_source", [], "--cov")
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: Any) -> Any:
        options = config.option
        # clvet decides which process runs a test, when to stop, and what is reported.
        self.turn_off(options, "numprocesses", 0, "-n")
        self.turn_off(options, "dist", "no", "--dist")
        self.turn_off(options, "distload", False, "-d")
        self.turn_off(options, "looponfail", False, "--looponfail")
        self.turn_off(options, "maxfail", 0, "--maxfail")
        self.turn_off(options, "stepwise", False, "--stepwise")
        self.turn_off(options, "xmlpath", None, "--junitxml")
        for name in ("ignore", "ignore_glob"):
            setattr(options, name, [os.path.abspath(path) for path in getattr(options, name) or []])
        yield

    def pytest_sessionstart(self) -> None:
        os.chdir(self.directory)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self) -> Any:
        # Collecting makes many objects and little garbage.
        usual = gc.get_threshold()
        gc.set_threshold(1_000_000)
        yield
        gc.set_threshold(*usual)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collectstart(self, collector: Any) -> None:
        # Parameters that a file draws as it loads are then the same in every process.
        if isinstance(collector, pytest.Module):
            random.seed(0)

    def pytest_itemcollected(self, item: Any) -> None:
        # Named before -k and -m thin them, so that a name does not depend on the selection.
        file, name, function = file_of(item), without_device(item.nodeid.partition("::")[2]), function_of(item)
        values = fingerprint(getattr(item, "callspec", None))
        keys = ("name", file, name), ("function", file, function), ("values", file, function, values)
        self.seen.update(keys)
        same_name, position, same_values = (self.seen[key] for key in keys)
        self.found[item] = {
            "file": file,
            "name": name if same_name == 1 else f"{name}#{same_name}",
            "function": function,
            "position": position,
            "values": f"{values}#{same_values}",
        }

    def describe(self, item: Any) -> dict[str, Any]:
        if item not in self.found:
            self.pytest_itemcollected(item)
        return self.found[item]

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self.write("aborted", excinfo.exconly())

    def pytest_sessionfinish(self) -> None:
        self.write("finished", {})


class Lister(Plugin):
    def __init__(self, report_file: str, directory: str) -> None:
        super().__init__(report_file, directory)
        self.settled: list[tuple[str, str, dict[str, Any]]] = []
        self.deselected = 0

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        report = (yield).get_result()
        if report.passed:
            return
        result = said(report)
        if isinstance(collector, pytest.Session):
            self.write("aborted", f"pytest collected no test: {result['message']}")
        else:
            self.settled.append((file_of(collector), "".join(collector.nodeid.partition("::")[1:]), result))

    def pytest_deselected(self, items: list[Any]) -> None:
        self.deselected += len(items)

    def pytest_collection_finish(self, session: Any) -> None:
        tests = [(item, self.describe(item)) for item in session.items]
        paths = short_paths({test["file"] for _, test in tests} | {file for file, _, _ in self.settled})
        for item, test in tests:
            path, callspec = paths[test["file"]], getattr(item, "callspec", None)
            is_numbered = callspec and any(re.search(rf"{name}\d", callspec.id) for name in callspec.params)
            more = {
                "id": f"{path}::{test['name']}",
                "family": f"{path}::{test['function']}" if is_numbered or "#" in test["name"] else None,
                "among": self.seen["function", test["file"], test["function"]],
                "attributes": attributes_of(item),
            }
            self.write("test", {**test, **more})
        for file, within, result in self.settled:
            self.write("file", {"id": paths[file] + within, "result": result})
        self.tell_settings(session.config)

    def tell_settings(self, config: Any) -> None:
        plugins = sorted({dist.project_name for _, dist in config.pluginmanager.list_plugin_distinfo()})
        plugins += filter(None, os.environ.get("PYTEST_PLUGINS", "").split(","))
        settings = [
            ("loads the plugins {}", ", ".join(plugins)),
            (f"takes `{{}}` from {config.inipath and config.inipath.name}", " ".join(config.getini("addopts"))),
            ("deselects {} of the tests", self.deselected),
            ("runs without {}, which clvet turns off", ", ".join(self.turned_off)),
        ]
        told = [text.replace("{}", str(value), 1) for text, value in settings if value]
        if told:
            self.write("note", f"pytest {pytest.__version__} " + "; ".join(told))


class Runner(Plugin):
    """Collects no more than leads to the wanted tests, so that a test costs the same among any number."""

    def __init__(self, report_file: str, directory: str, tests: list[dict[str, Any]], marker: str) -> None:
        super().__init__(report_file, directory)
        self.tests = tests
        self.marker = marker if len(tests) > 1 else None
        self.output = os.dup(1)
        self.by_function = defaultdict(list)
        self.attributes = defaultdict(set)
        for test in tests:
            self.by_function[test["file"], test["function"]].append(test)
            self.attributes[test["file"]].update(test["attributes"] or [None])
        self.wanted_here: set[str | None] = {None}
        self.places: dict[Any, int] = {}
        self.unsound: list[Any] = []

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: Any) -> None:
        # Importing only their own files keeps the tests safe from the other files.
        config.args[:] = list(self.attributes)
        config.option.pyargs = False

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        self.wanted_here = self.attributes.get(file_of(collector), {None})
        unittest = sys.modules.get("unittest")
        narrows = unittest and isinstance(collector, pytest.Class) and None not in self.wanted_here
        if narrows and len(self.tests) == 1:
            unittest.TestLoader.testNamePatterns = [f"*.{name}" for name in self.wanted_here]
        report = (yield).get_result()
        if narrows:
            unittest.TestLoader.testNamePatterns = None
        if not report.passed:
            self.unsound.append(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str) -> Any:
        return None if name in self.wanted_here or None in self.wanted_here else []

    @pytest.hookimpl(hookwrapper=True)
    def pytest_generate_tests(self, metafunc: Any) -> Any:
        yield
        wanted = self.by_function.get((file_of(metafunc.definition), function_of(metafunc.definition)), [])
        calls = getattr(metafunc, "_calls", [])
        if len(wanted) != 1 or len(calls) != wanted[0]["among"]:
            return
        test = wanted[0]
        call = calls[test["position"] - 1]
        if test["values"].partition("#")[0] == fingerprint(call):
            calls[:] = [call]
            # It is now the only one of its function.
            test.update(values=f"{fingerprint(call)}#1", position=1, among=1)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Any:
        yield
        keys = ("values", "name", "position")
        index = {}
        for item in items:
            found = self.describe(item)
            index.update({(found["file"], found["function"], key, found[key]): item for key in keys})
        for place, test in enumerate(self.tests):
            function = test["file"], test["function"]
            # Values that are new in every process leave only the name, or the place among as many.
            usable = keys if self.seen[("function", *function)] == test["among"] else keys[:2]
            item = next(filter(None, (index.get((*function, key, test[key])) for key in usable)), None)
            if item:
                self.places.setdefault(item, place)
        items[:] = [item for item in items if item in self.places]

    def pytest_collection_finish(self, session: Any) -> None:
        if len(self.tests) == 1 and not session.items:
            self.write("start", 0)
            for report in self.unsound:
                self.write("result", said(report))
        elif any(report.failed for report in self.unsound):
            self.write("aborted", "a part that was collected before cannot be collected now")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Any:
        self.write("start", self.places[item])
        self.mark(self.places[item])
        yield
        self.write("done", {})
        self.mark("")

    def mark(self, text: Any) -> None:
        if self.marker:
            write(self.output, f"\n{self.marker}{text}\n".encode())

    @pytest.hookimpl(hookwrapper=True)
    def pytest_report_teststatus(self) -> Any:
        outcome = yield
        # In a batch, pytest's row of dots would be taken for each test's own output.
        if self.marker and outcome.get_result():
            outcome.force_result((outcome.get_result()[0], "", ""))

    # First, since pytest goes on to fail a test for its subtests' sake, which is no further failure.
    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.when == "call" or not report.passed:
            self.write("result", said(report))

    def pytest_warning_recorded(self, warning_message: Any) -> None:
        if warning_message.category.__name__ == "CompilerWarning":
            self.write("build-log", str(warning_message.message))


def main() -> int:
    report_file, request_file, *arguments = sys.argv[1:]
    with open(request_file, encoding="utf-8") as file:
        request = json.load(file)
    # As under `python -m pytest`.
    sys.path[0] = directory = os.getcwd()
    # pytest alone knows which arguments are paths, so it reads them where they are meant.
    os.chdir(request["base"] or directory)
    keep_rewritten_modules(request["cache"])
    random.seed(0)
    # Captured output would be lost in a crash, when it is needed most.
    options = ["-o", f"cache_dir={os.path.dirname(report_file)}", "--color=no", "--capture=no"]
    options.append("--continue-on-collection-errors")
    if request["tests"] is None:
        options += ["--collect-only", "-qq"]
        plugin: Plugin = Lister(report_file, directory)
    else:
        plugin = Runner(report_file, directory, request["tests"], request["marker"])
    return int(pytest.main(options + arguments, plugins=[plugin]))


if __name__ == "__main__":
    sys.exit(main())
