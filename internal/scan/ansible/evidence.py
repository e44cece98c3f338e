"""Records what a change consists of where Ansible's result leaves that out, or gets it wrong."""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shlex
import sys
import uuid
from collections.abc import Callable
from typing import Any

import driftbot_hooks as hooks
from ansible.plugins.action import ActionBase

# get_url passes these to the code that it shares with the file module.
ATTRIBUTES = ("attr", "attributes", "group", "mode", "owner", "selevel", "serole", "setype", "seuser")
LARGEST_TEXT = 1 << 20

# The checksums of the files that the running task has compared: those on the host, and those that it would put there.
found: list[str] = []
wanted: list[str] = []
# The modes of those on the host.
modes: list[str] = []


def watch_checksums(plugin: ActionBase) -> None:
    """The copy action, which template uses too, returns none in check mode."""
    module = vars(sys.modules[type(plugin).__module__])
    stat, original = plugin._execute_remote_stat, module.get("checksum")

    def stating(*args: object, **kwargs: object) -> dict[str, Any]:
        status = stat(*args, **kwargs)
        found.append(str(status.get("checksum", "")))
        modes.append(str(status.get("mode") or ""))
        return status

    plugin._execute_remote_stat = stating
    if original is None or original.__module__ == __name__:
        return

    def summing(path: str) -> str | None:
        checksum = original(path)
        wanted.append(steady_checksum(path) or str(checksum))
        return checksum

    module["checksum"] = summing


def steady_checksum(path: str) -> str | None:
    if not os.path.isfile(path) or os.path.getsize(path) > LARGEST_TEXT:
        return None
    with open(path, "rb") as file:
        return hashlib.sha256(hooks.steady(file.read().decode("latin-1")).encode("latin-1")).hexdigest()


def download_checksum(plugin: ActionBase, variables: object) -> str | None:
    """Fetches get_url's file into a temporary folder on the host. It returns None if that fails."""

    def really(module: str, **arguments: object) -> dict[str, Any]:
        plugin._task.check_mode = False
        try:
            return plugin._execute_module(module_name="ansible.legacy." + module, module_args=arguments, task_vars=variables)
        finally:
            plugin._task.check_mode = True

    folder = really("tempfile", state="directory").get("path")
    if not folder:
        return None
    try:
        arguments = {name: value for name, value in plugin._task.args.items() if name not in ATTRIBUTES + ("backup", "dest", "tmp_dest")}
        download = really("get_url", dest=folder + "/download", **arguments)
        return None if download.get("failed") else download.get("checksum_src")
    finally:
        really("file", path=folder, state="absent")


def compare_download(plugin: ActionBase, answer: dict[str, Any], variables: object) -> None:
    """In check mode get_url asks only for the headers, and compares the host's file with that empty answer."""
    checksum = download_checksum(plugin, variables)
    if checksum is None:
        answer.update(changed=False, skipped=True)
        return
    answer.update(changed=checksum != answer["checksum_dest"], checksum_src=checksum)
    attributes = {name: value for name, value in plugin._task.args.items() if name in ATTRIBUTES}
    if answer["changed"]:
        found.append(answer["checksum_dest"])
        wanted.append(checksum)
    elif attributes:
        file = plugin._execute_module(module_name="ansible.legacy.file", module_args=dict(attributes, path=answer["dest"]), task_vars=variables)
        answer.update({key: file[key] for key in ("changed", "diff", "failed", "msg") if key in file})


def as_it_is(plugin: ActionBase, variables: object) -> dict[str, str]:
    """Reads what a module would put right without saying what it found: a copy's mode, a user's groups, a removed file's text."""
    task, module = plugin._task, hooks.module_of(plugin._task)
    if len(modes) == 1:
        return {"mode": modes[0]}
    name = str(task.args.get("path") or task.args.get("dest") or task.args.get("name") or task.args.get("user") or "")
    if module == "user" and task.check_mode:
        return {"account": plugin._low_level_execute_command("LC_ALL=C id -- " + shlex.quote(name)).get("stdout", "")}
    if module == "file" and task.args.get("state") == "absent" and re.search(hooks.SETTINGS["access_files"], name):
        file = plugin._execute_module(module_name="ansible.legacy.slurp", module_args={"src": name}, task_vars=variables)
        return {"text": base64.b64decode(file.get("content") or "").decode("utf-8", "replace")}
    return {}


def gather(plugin: ActionBase, run: Callable[..., object], *args: object, **kwargs: object) -> object:
    """The evidence goes to the file and only its ID into the result, which the repository's own callbacks see."""
    found.clear()
    wanted.clear()
    modes.clear()
    if hooks.name_of(plugin) == "copy":
        watch_checksums(plugin)
    answer = run(*args, **kwargs)
    if not isinstance(answer, dict) or answer.get("failed"):
        return answer
    if hooks.module_of(plugin._task) == "get_url" and plugin._task.check_mode and answer.get("checksum_dest"):
        compare_download(plugin, answer, kwargs.get("task_vars"))
    if answer.get("changed"):
        diffs = hooks.diffs_of(answer) if plugin._task.no_log else []
        evidence = {"id": uuid.uuid4().hex, "found": sorted(found), "wanted": sorted(wanted), "diffs": hooks.steady(diffs)}
        evidence.update(as_it_is(plugin, kwargs.get("task_vars")))
        hooks.emit(evidence=evidence)
        answer.setdefault(hooks.VERDICT, {})["evidence"] = evidence["id"]
    return answer


def install() -> None:
    hooks.around_run(ActionBase, gather)
